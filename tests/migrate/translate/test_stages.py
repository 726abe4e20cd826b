"""The parts of the translator that can be tested without Octave."""

import ast

import pytest

from pyported.migrate.kinds import FLOAT, INT
from pyported.migrate.trace import Source, Trace
from pyported.migrate.translate import Refusal, Translator
from pyported.migrate.translate.analysis.bindings import Binding, merged
from pyported.migrate.translate.analysis.decisions import CountFromOne, StartAsNone
from pyported.migrate.translate.analysis.history import History
from pyported.migrate.translate.analysis.liveness import Liveness
from pyported.migrate.translate.analysis.state import State, fixed_point
from pyported.migrate.translate.analysis.usage import Usage


def translations(**texts):
    sources = [Source.parse(f"{name}.m", text) for name, text in texts.items()]
    translator = Translator(sources, Trace())
    return {source.name: translator.translate(source) for source in sources}


def python(script):
    return translations(script=script)["script"].text


@pytest.fixture
def state():
    source = Source.parse("one.m", "x = 1;")
    file = source.tree
    return State(
        source, Trace(), file, Usage(file), Liveness(file.body, ()), History(file.body, ())
    )


def test_each_pass_keeps_the_decisions_and_forgets_the_bindings(state):
    def one_pass(current):
        found = set(current.decisions), dict(current.bindings)
        current.bindings["x"] = Binding(INT)
        current.decisions.add(CountFromOne("x"))
        return found

    assert fixed_point(state, one_pass) == ({CountFromOne("x")}, {})


def test_a_refusal_stands_only_when_nothing_new_was_decided(state):
    passes = []

    def one_pass(current):
        passes.append(len(current.decisions))
        current.decisions.add(StartAsNone("x"))
        raise Refusal("this")

    with pytest.raises(Refusal):
        fixed_point(state, one_pass)
    assert passes == [0, 1]


def test_decisions_about_one_variable_are_told_apart():
    assert CountFromOne("x") not in {StartAsNone("x")}


def test_paths_merge_to_the_wider_kind_and_octaves_index_base():
    paths = [{"k": Binding(INT, offset=1), "once": Binding(INT)}, {"k": Binding(FLOAT)}]
    assert merged(paths, live={"k", "once"}) == {
        "k": Binding(FLOAT, offset=0),
        "once": Binding(INT, may_be_unset=True),
    }


def test_only_an_array_that_may_hold_integers_is_converted_to_take_fractions():
    start = "a = [];\nif rand, a = 1:2; end\n"
    assert "b = np.exp(a)\n" in python(start + "b = exp(a); b(1) = 0.5;")
    assert "b = np.abs(a).astype(float)\n" in python(start + "b = abs(a); b(1) = 0.5;")


def test_a_view_shares_with_its_array_and_not_with_its_sizes():
    text = python("a = [1.5, 2, 3, 4]; n = [2, 2]; b = reshape(a, n(1), n(2)); n(1) = 3;")
    assert ".copy()" not in text
    assert ".copy()" in python("a = [1.5, 2, 3, 4]; b = reshape(a, 2, 2); a(1) = 3;")


def test_a_variable_gives_way_only_to_a_name_that_python_needs():
    assert python("time = 2; len = 3;") == "time = 2\nlen_ = 3\n"
    assert "len_ = len(t)" in python("t = 'ab'; len = numel(t);")


def test_a_block_of_comments_is_still_a_block():
    text = python("x = 2;\nif x > 1 % large\n  % nothing yet\nelse\n  x = 3; % small\nend")
    assert "if x > 1:  # large\n    # nothing yet\n    pass\nelse:\n    x = 3  # small\n" in text
    ast.parse(text)


def test_a_script_shows_the_figures_that_its_functions_draw():
    found = translations(
        drawing="outer();",
        quiet="x = 1;",
        outer="function outer()\ninner();\nend",
        inner="function inner()\nplot([1, 2], [3, 4]);\nend",
    )
    assert found["drawing"].text.startswith("import matplotlib.pyplot as plt\n")
    assert [name for name in found if found[name].text.endswith("plt.show()\n")] == ["drawing"]
    assert [name for name in found if found[name].draws] == ["drawing", "inner"]
