import pytest

from pyported.syntax.starter_markers import blank_marked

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
