import pytest

from pyported import fmincg, fminunc, optimget, optimoptions, optimset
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
    with pytest.warns(UserWarning, match="unrecognized option: 'Method'"):
        assert optimset("Method", "x") == {"Method": "x"}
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


def quartic(x):
    return (x[0] - 1) ** 4, [4 * (x[0] - 1) ** 3]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("matlab", "octave", "value"),
    [
        ("SpecifyObjectiveGradient", "GradObj", True),
        ("MaxIterations", "MaxIter", 2),
        ("MaxFunctionEvaluations", "MaxFunEvals", 5),
        ("OptimalityTolerance", "TolFun", 100),
        ("FunctionTolerance", "TolFun", 100),
        ("StepTolerance", "TolX", 100),
        ("FiniteDifferenceType", "FinDiffType", "central"),
    ],
)
def test_matlabs_names_have_the_effect_of_octaves(matlab, octave, value):
    def counts(options):
        return fminunc(quartic, [5.0], options, nargout=4)[3]

    expected = counts(optimset(octave, value))
    assert expected != counts(None)
    for options in optimoptions("fminunc", matlab, value), optimset(matlab, value), {matlab: value}:
        assert counts(options) == expected


def test_the_forms_of_optimoptions():
    old = optimoptions(fminunc, "GradObj", "on", maxiterations=5)
    assert old == {"SpecifyObjectiveGradient": "on", "MaxIterations": 5}
    for changed in optimoptions(old, MaxIter=6), optimoptions("fminunc", old, "MaxIterations", 6):
        assert changed == old | {"MaxIterations": 6}
    assert optimget(optimset(old, "MaxIter", 7), "MaxIterations") == 7
    with pytest.raises(ArgumentError, match="no option 'MaxIterationz'"):
        optimoptions("fminunc", MaxIterationz=1)
    with pytest.raises(ArgumentError, match="not 'fmincon'"):
        optimoptions("fmincon")


def test_two_spellings_that_disagree_are_refused():
    with pytest.raises(ArgumentError, match="MaxIterations and MaxIter are one option"):
        fminunc(quartic, [5.0], {"MaxIterations": 1, "MaxIter": 2})
    assert optimget(optimset() | {"MaxIterations": 1}, "MaxIter") == 1


@pytest.mark.parametrize(
    ("minimizer", "name", "value"),
    [
        (fminunc, "Algorithm", "trust-region"),
        (fminunc, "AutoScaling", "on"),
        (fminunc, "CheckGradients", True),
        (fminunc, "ObjectiveLimit", 0),
        (fminunc, "max_iter", 5),
        (fmincg, "TolX", 1),
        (fmincg, "Display", "iter"),
    ],
)
def test_an_option_with_no_effect_gives_a_warning_at_the_callers_line(minimizer, name, value):
    with pytest.warns(UserWarning, match=f"{name} = .* is ignored") as caught:
        minimizer(quartic, [5.0], {name: value})
    assert caught[0].filename == __file__


@pytest.mark.filterwarnings("error")
def test_options_that_ask_for_what_happens_anyway_give_none():
    fminunc(quartic, [5.0], optimset("fminunc"))
    fminunc(quartic, [5.0], optimoptions("fminunc", Algorithm="quasi-newton", UseParallel=False))
    fmincg(quartic, [5.0], optimset("MaxIter", 5, "GradObj", "on"))


@pytest.mark.parametrize(
    ("display", "lines"), [("off", 0), ("iter", 4), ("final", 1), ("notify", 1)]
)
def test_display_prints_to_standard_error(capsys, display, lines):
    fminunc(quartic, [5.0], optimoptions("fminunc", Display=display, MaxIterations=2))
    printed = capsys.readouterr()
    assert (printed.out, len(printed.err.splitlines())) == ("", lines)
    assert ("its limit" in printed.err) == bool(lines)
