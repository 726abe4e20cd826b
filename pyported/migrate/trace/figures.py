"""Where a translation must clear a figure: Octave's plots replace a picture, matplotlib's add."""

from typing import NamedTuple

from pyported.observe.octave.figures import OctaveFigures, Site

# A line that replaces a picture more often than this is an animation: it gets no new figures.
_MOST_NEW_FIGURES = 3


class Clearing(NamedTuple):
    command: str
    figure: int = 0
    is_of_first_argument: bool = False  # the axes to clear are those that the plot is given


def clearings_for(figures: OctaveFigures) -> dict[Site, Clearing]:
    """Where Octave drew over a picture, and the command that makes matplotlib start afresh."""
    most_new_figures = 1 if figures.are_numbered else _MOST_NEW_FIGURES
    clearings = {}
    for position, (site, count) in enumerate(figures.replacements.items(), 1):
        if site in figures.replacing_named:
            clearings[site] = Clearing("cla", is_of_first_argument=True)
        elif site in figures.replacing_subplots:
            clearings[site] = Clearing("cla")
        elif count > most_new_figures:
            clearings[site] = Clearing("clf")
        else:
            # Far from the numbers that the code itself gives to its figures.
            clearings[site] = Clearing("figure", 100 * position if figures.are_numbered else 0)
    return clearings
