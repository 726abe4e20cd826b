"""Known mistakes in kernels, model selection and e-mail features."""

from itertools import product

import numpy as np

from pyported.course.arrays import unchanged
from pyported.course.ex6.formulas import GRID, features, kernel, look_up, search
from pyported.course.mistake_builders import mistakes, slip
from pyported.course.penalty import PRECEDENCE

KERNEL = mistakes(
    kernel,
    slip(
        "times_sigma_squared",
        f"The distance is multiplied by sigma squared, not divided by it. {PRECEDENCE}",
        scale=lambda distance, sigma: -distance / 2 * sigma**2,
    ),
    slip(
        "sigma_not_squared",
        "sigma enters your kernel as it is. Compare its power with the formula.",
        scale=lambda distance, sigma: -distance / (2 * sigma),
    ),
    slip(
        "two_squared_with_sigma",
        "The 2 is squared together with sigma. Check the brackets in the denominator.",
        scale=lambda distance, sigma: -distance / (2 * sigma) ** 2,
    ),
    slip(
        "exponent_not_halved",
        "Your exponent is twice too large. Check the constant in its denominator.",
        scale=lambda distance, sigma: -distance / sigma**2,
    ),
    slip(
        "exponent_sign",
        "Your similarity grows with the distance. Check the sign in the exponent.",
        scale=lambda distance, sigma: distance / (2 * sigma**2),
    ),
    slip(
        "distance_not_squared",
        "You use the distance itself. Compare its power with the formula.",
        distance=np.linalg.norm,
    ),
    slip(
        "differences_squared_after_sum",
        "The differences are added before they are squared, so they can cancel.",
        distance=lambda offsets: np.sum(offsets) ** 2,
    ),
    slip(
        "differences_not_summed",
        "You return a similarity for each coordinate. The kernel is one number for two vectors.",
        distance=np.square,
    ),
)

SEARCH = mistakes(
    search,
    slip(
        "judged_on_training_set",
        "You choose the pair that does best on the training set, which rewards overfitting.",
        judged_on=lambda training, validation: training,
    ),
    slip(
        "worst_pair",
        "You choose the pair that does worst. Is your measure an error or an accuracy?",
        choose=np.argmin,
    ),
    slip(
        "last_pair",
        "You return the last pair that was tried. Is the best one kept, and then returned?",
        choose=lambda accuracies: -1,
    ),
    slip(
        "pair_swapped",
        "You find the best pair, but return C as sigma and sigma as C. Check your indices.",
        result=reversed,
    ),
    slip(
        "gamma_for_sigma",
        "You search for scikit-learn's gamma and return it as sigma. How are the two related?",
        gamma=unchanged,
    ),
    slip(
        "grid_stops_at_one",
        "Your search never tries values above 1. Other data can need a larger C or sigma.",
        pairs=lambda: product(GRID[:5], GRID[:5]),
    ),
)

LOOK_UP = mistakes(
    look_up,
    slip(
        "repeats_dropped",
        "A word that occurs twice is listed once. Every occurrence counts here.",
        result=lambda found: list(dict.fromkeys(found)),
    ),
    slip(
        "vocabulary_order",
        "Your indices are sorted and without repeats. They should follow the e-mail.",
        result=np.unique,
    ),
    slip(
        "reverse_order",
        "Your indices run from the last word to the first. Add each at the end.",
        result=lambda found: found[::-1],
    ),
    slip(
        "last_word_only",
        "Only the last known word is kept. Does each match overwrite the list?",
        result=lambda found: found[-1:],
    ),
    slip(
        "prefix_matches",
        "A word also matches longer vocabulary entries that begin with it. Compare whole words.",
        matches=lambda word, entry: entry.startswith(word),
    ),
    slip(
        "entry_is_prefix",
        "A word also matches shorter vocabulary entries that it begins with. Compare whole words.",
        matches=str.startswith,
    ),
    slip(
        "substring_matches",
        "A word also matches vocabulary entries that contain it. Compare whole words.",
        matches=lambda word, entry: word in entry,
    ),
    slip(
        "not_stemmed",
        "Words are looked up as they are written, but the vocabulary holds stems.",
        stem=unchanged,
    ),
    slip(
        "last_entry_skipped",
        "The vocabulary's last word is never found. Where does your loop end?",
        vocabulary=lambda entries: entries[:-1],
    ),
)

FEATURES = mistakes(
    features,
    slip(
        "counts_for_presence",
        "You count how often each word occurs. A feature only says whether it does.",
        entry=unchanged,
    ),
    slip(
        "positions_for_indices",
        "You mark the first few features, one for each word. "
        "Use the indices, not the loop counter.",
        marked=lambda word_indices: np.arange(len(word_indices)) + 1,
    ),
    slip(
        "last_word_skipped",
        "The e-mail's last word is left out. Where does your loop end?",
        marked=lambda word_indices: word_indices[:-1],
    ),
)
