"""How entries get into the table of built-ins."""

import pytest

from pyported.migrate.kinds import FLOAT
from pyported.migrate.translate.builtins import BUILTINS
from pyported.migrate.translate.builtins.registry import BuiltinTable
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


def test_whatever_is_compared_as_drawing_is_translated():
    assert ALL_DRAWING.keys() <= BUILTINS.keys()


def test_the_sandbox_has_a_stand_in_for_each_graphics_function():
    graphics = {name for name, entry in BUILTINS.items() if entry.is_graphics}
    assert graphics - ALL_DRAWING.keys() - GRAPHICS - WAITING == set()
