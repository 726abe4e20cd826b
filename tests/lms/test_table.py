import pytest

from pyported.lms.table import parse_table


@pytest.mark.parametrize(("mark", "other"), [(";", ","), (",", ";"), ("\t", ",")])
def test_the_marks_in_a_comment_do_not_decide_the_separator(mark, other):
    comment = f"{other} ".join("abcdefgh")
    text = f"student{mark}comment\n4017{mark}{comment}"
    assert parse_table(text.encode(), "a.csv").rows[1] == ["4017", comment]
