import pytest

from pyported import optimget, optimset
from pyported.errors import ArgumentError


def test_only_the_fields_that_were_set_are_held():
    assert optimset("GradObj", "on", "MaxIter", 400) == {"GradObj": "on", "MaxIter": 400}


def test_names_match_in_any_case_and_by_prefix_and_the_last_wins():
    options = optimset("gradobj", "on", "maxit", 1, "d", "off", MAXITER=2)
    assert options == {"GradObj": "on", "MaxIter": 2, "Display": "off"}


def test_no_arguments_give_every_name_empty():
    assert len(optimset()) == 14
    assert set(optimset().values()) == {None}


def test_a_pair_can_empty_a_field_but_a_second_struct_cannot():
    old = optimset("MaxIter", 5, "TolX", 1)
    assert optimget(optimset(old, "MaxIter", []), "MaxIter", 7) == 7
    assert optimset(old, optimset("MaxIter", [], "TolX", 2)) == {"MaxIter": 5, "TolX": 2}
    assert old == {"MaxIter": 5, "TolX": 1}


def test_an_unknown_name_is_kept_with_a_warning():
    with pytest.warns(UserWarning, match="unrecognized option: 'Algorithm'"):
        assert optimset("Algorithm", "x") == {"Algorithm": "x"}
    with pytest.warns(UserWarning, match="optimget"):
        assert optimget({}, "Foo", 3) == 3


def test_optimget_reads_a_hand_built_dict():
    assert optimget({"maxiter": 0}, "MaxIt", 400) == 0
    assert optimget({}, "TolX") is None


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (("Max", 1), "could be MaxFunEvals or MaxIter"),
        (("MaxIter", 1, "TolX"), "'TolX' is left over"),
        ((1, 2), "must be text"),
        (("MaxIter",), "no defaults"),
    ],
)
def test_faulty_arguments_are_named(args, message):
    with pytest.raises(ArgumentError, match=message):
        optimset(*args)


def test_a_new_value_replaces_one_under_another_spelling():
    assert optimset({"gradobj": "on"}, "GradObj", "off") == {"GradObj": "off"}
