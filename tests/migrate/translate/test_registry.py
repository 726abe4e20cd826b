"""How entries get into the table of built-ins."""

import pytest

from pyported.migrate.kinds import FLOAT
from pyported.migrate.trace import Source, Trace
from pyported.migrate.translate import Refusal, Translator
from pyported.migrate.translate.builtins import BUILTINS
from pyported.migrate.translate.builtins.registry import BuiltinTable
from pyported.migrate.translate.emit.code import code, constant
from pyported.runners.plotting import ALL_DRAWING, GRAPHICS, WAITING


def by_rule(table):
    table.builtin("twice")(lambda call: [])
    return table


def by_template(table):
    table.define("twice", "x", "2 * {}", FLOAT)
    return table


@pytest.mark.parametrize("first", [by_rule, by_template])
@pytest.mark.parametrize("second", [by_rule, by_template])
def test_a_second_entry_for_a_name_is_refused(first, second):
    with pytest.raises(ValueError, match="twice is defined twice"):
        second(first(BuiltinTable()))
    parts = first(BuiltinTable()), second(BuiltinTable())
    with pytest.raises(ValueError, match="twice is defined twice"):
        BuiltinTable(*parts)


def translated(monkeypatch, rule, text):
    monkeypatch.setitem(BUILTINS, "twice", by(rule).entries["twice"])
    source = Source.parse("script.m", text)
    return Translator([source], Trace()).translate(source).text


def by(rule):
    table = BuiltinTable()
    table.builtin("twice")(rule)
    return table


def test_a_rule_that_drops_an_argument_refuses(monkeypatch):
    with pytest.raises(Refusal, match="twice with `w` as argument 2"):
        translated(monkeypatch, lambda call: call.args[0], "w = 'last'; x = twice(1, w);")


def test_an_argument_that_a_rule_repeats_is_worked_out_once(monkeypatch):
    def rule(call):
        return code("{0} + {0}", *call.takes(1), kind=FLOAT)

    assert translated(monkeypatch, rule, "x = twice(rand());").count("np.random.rand") == 1
    with pytest.raises(Refusal, match="draw them twice"):
        translated(monkeypatch, rule, "f = @() twice(rand());")


@pytest.mark.parametrize("choices", [("up", "down"), ("up", "down", "flat")])
def test_an_option_in_a_variable_is_obeyed_or_raises(monkeypatch, choices):
    def rule(call):
        return constant(len(call.word(0, *choices)))

    python, namespace = translated(monkeypatch, rule, "w = 'down'; x = twice(w);"), {}
    exec(python, namespace)
    assert namespace["x"] == 4
    with pytest.raises((AssertionError, KeyError)):
        exec(python.replace("w = 'down'", "w = 'other'"), {})


def test_whatever_is_compared_as_drawing_is_translated():
    assert ALL_DRAWING.keys() <= BUILTINS.keys()


def test_the_sandbox_has_a_stand_in_for_each_graphics_function():
    graphics = {name for name, entry in BUILTINS.items() if entry.is_graphics}
    through_others = {"cylinder", "delete", "ellipsoid", "peaks", "sphere"}  # they call stand-ins
    assert graphics - ALL_DRAWING.keys() - GRAPHICS - WAITING == through_others
