"""E-mails as features. Stemming is NLTK's, from the ``svm`` extra. Words are numbered from 1."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pyported.errors import ArgumentError, InputError, SetupError
from pyported.files.text import decode_text
from pyported.ports.arguments import Floats, Indices, count, vector, whole_labels

# Applied in order. Like any symbol that does not separate words, "~" is dropped from its word.
_PLACEHOLDERS = (
    (r"<[^<>]+>", " "),
    (r"\d+", "number"),
    (r"https?://\S*", "httpaddr"),
    (r"(?<!\S)\S+@\S+", "emailaddr"),
    (r"\$+", "dollar"),
    (r"""[- \n\r@/#.:&*+=\[\]?!(){},'"<>_;%]+""", " "),
    (r"[^a-z ]+", ""),
)


def readFile(filename: str | os.PathLike[str]) -> str:
    """The whole text of a file, in whichever encoding it was saved."""
    try:
        data = Path(filename).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {filename}: {error.strerror}") from error
    return decode_text(data, keep_line_endings=True)


def getVocabList(filename: str | os.PathLike[str] = "vocab.txt") -> list[str]:
    """The words of a file whose lines are "number word", numbered in order from 1."""
    fields = readFile(filename).split()
    numbers, words = fields[::2], fields[1::2]
    if not words or numbers != [str(number) for number in range(1, len(words) + 1)]:
        raise InputError(f"{filename} must have a number and a word on each line, counting from 1")
    return words


def porterStemmer(inString: str) -> str:
    """The stem of an English word, by Porter's algorithm with its author's later changes."""
    return _stemmer()(_text(inString, "inString"))


def _stemmer() -> Callable[[str], str]:
    try:
        from nltk.stem.porter import PorterStemmer
    except ImportError as error:
        raise SetupError("stemming words needs NLTK: pip install 'pyported[svm]'") from error
    stem: Callable[[str], str] = PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS).stem
    return stem


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise ArgumentError(f"{name} must be text, not {type(value).__name__}")
    return value


def processEmail(email_contents: str, vocabList: Sequence[str] | None = None) -> Indices:
    """The number in the vocabulary of each word's stem, in order. Unknown words are left out.

    The vocabulary is by default that of vocab.txt in the current folder.
    """
    if isinstance(vocabList, str | os.PathLike):
        raise ArgumentError("vocabList must be a list of words: read a file with getVocabList")
    vocabulary = getVocabList() if vocabList is None else vocabList
    numbers = {word: number for number, word in enumerate(vocabulary, 1)}

    text = re.sub(r"[^\x00-\x7f]", "~", _text(email_contents, "email_contents")).lower()
    for pattern, placeholder in _PLACEHOLDERS:
        text = re.sub(pattern, placeholder, text, flags=re.ASCII)
    words = text.split()
    stem = _stemmer()
    found = {word: numbers.get(stem(word)) for word in set(words)}
    return np.array([found[word] for word in words if found[word]], np.intp)


def emailFeatures(word_indices: ArrayLike, n: int = 1899) -> Floats:
    """A vector (n,) with 1 for each vocabulary word that the e-mail holds, otherwise 0."""
    n = count(n, "n")
    words = word_indices
    # What processEmail returns needs no conversion.
    if not (type(words) is np.ndarray and words.dtype == np.intp and words.ndim == 1):
        words = vector(words, "word_indices")
    x = np.zeros(n + 1)
    x[whole_labels(words, "word_indices", n)] = 1.0
    return x[1:]
