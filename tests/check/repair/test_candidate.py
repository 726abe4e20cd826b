import random

from pyported.check.repair.borrowed import Pieces
from pyported.check.repair.candidate import Candidate
from pyported.check.repair.edits import Edit, Slip
from pyported.check.repair.python_edits import PythonCode


def version(words):
    """Each of these lines of a text rewritten, in this order."""
    found = Candidate(PythonCode("a\nb\nc\nd\n", "", Pieces()))
    for old, new in words:
        text = found.code.text
        start = text.index(old)
        line = text.count("\n", 0, start) + 1
        found = found.edited(Edit(start, start + len(old), new, Slip.TEXT, line))
    return found


def test_an_edit_can_be_taken_out_from_among_others():
    rng = random.Random(0)
    for _ in range(200):
        words = [(old, rng.choice(["", "X", "YY\nZ"])) for old in rng.sample("abcd", 3)]
        number = rng.randrange(3)
        expected = version(words[:number] + words[number + 1 :])
        assert version(words).without(number).steps == expected.steps


def test_an_edit_that_a_later_one_changes_cannot_be_taken_out():
    assert version([("a", "XY"), ("Y", "Z")]).without(0) is None
