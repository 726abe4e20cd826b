from importlib.metadata import version

from pyported.grade.pins import pinned_requirements


def test_all_that_is_needed_is_pinned_unless_the_assignment_wants_another_version():
    own = ["# a comment", "pandas  # tables", "click==8.2.0", "not-installed", "pyported[svm]"]
    lines = pinned_requirements(own)
    pinned = {line.partition(";")[0] for line in lines}
    for name in ("scipy", "markupsafe", "pandas", "scikit-learn"):
        assert f"{name}=={version(name)}" in pinned
    assert set(own[:-1]) <= set(lines)
    assert [line for line in lines if line.startswith(("click==", "pyported"))] == ["click==8.2.0"]
