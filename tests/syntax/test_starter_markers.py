import pytest

from pyported.syntax.starter_markers import blank_marked, blank_marked_python

RULE = "% " + "=" * 30 + "\n"


def test_instructions_stay_and_the_answer_goes():
    head = "y = 0;\n% ==== YOUR CODE HERE ====\n% Instructions: square x.\n"
    solution = f"\n% x times x\ny = x;\n{RULE}y = y * x;\n"
    assert blank_marked(f"{head}{solution}{RULE}end\n") == f"{head}\n{RULE}end\n"


def test_comments_inside_a_solution_block_go_too():
    text = "  # BEGIN SOLUTION\n  # use x * x\n  y = x * x\n  # END SOLUTION\n  return y\n"
    assert blank_marked(text) == "  # BEGIN SOLUTION\n\n  # END SOLUTION\n  return y\n"


@pytest.mark.parametrize("text", ["y = x;\n", "% YOUR CODE HERE\ny = x;\n"])
def test_without_a_whole_block_there_is_no_answer(text):
    assert blank_marked(text) is None


@pytest.mark.parametrize(
    "stray", ["z = x; % YOUR CODE HERE\n", "% below\nz = x;\n% END SOLUTION\n"]
)
def test_a_marker_outside_every_block_may_hide_an_answer(stray):
    assert blank_marked(f"% BEGIN SOLUTION\ny = x;\n% END SOLUTION\n{stray}") is None


@pytest.mark.parametrize(
    ("header", "after", "filler"),
    [
        ("for x in xs:  # each", "print(y)", "    pass"),
        ("for x in xs:", "    print(y)", ""),
        ("def f(x):", "", "    raise NotImplementedError"),
    ],
)
def test_an_emptied_python_suite_gets_a_statement(header, after, filler):
    text = f"{header}\n    # BEGIN SOLUTION\n{{}}\n    # END SOLUTION\n{after}"
    assert blank_marked_python(text.format("    y = x")) == text.format(filler)


def test_a_block_that_cuts_a_python_statement_in_two_gives_nothing():
    assert blank_marked_python("# BEGIN SOLUTION\nif x:\n# END SOLUTION\n    y = x\n") is None
