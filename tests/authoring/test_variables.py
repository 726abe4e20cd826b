import pytest

from pyported.authoring.variables import variables_of


@pytest.mark.parametrize(
    "script", ["n: int = 5\ny = n", "if __name__ == '__main__':\n    n = 5\n    y = n"]
)
def test_an_annotated_or_guarded_setting_opens_a_script(script):
    assert variables_of("a.py", script).opening == ["n", "y"]


@pytest.mark.parametrize("script", ["n: int = n + 1", "n: int\ny = n"])
def test_an_annotation_hides_no_input(script):
    assert "n" in variables_of("a.py", script).inputs
