"""What a student is told when no repair is found."""

from dataclasses import replace

import pytest

from pyported.assignments import Assignment, Case, Function, Part, Row
from pyported.check import Checker, Submission
from pyported.check.repair.conditions import Example, condition
from pyported.check.repair.search import Search

SOLUTIONS = {
    ".py": "def large(v, limit):\n    return [x for x in v if x > limit]\n",
    ".m": "function out = large(v, limit)\n  out = v(v > limit);\nend\n",
}


@pytest.fixture(scope="module")
def checkers(runner, tmp_path_factory):
    def checker(suffix, form):
        def cases(rng):
            for size in [*range(2, 7)] * 2:
                yield Case(form(rng.permutation(9)[:size].tolist()), int(rng.integers(1, 5)))

        folder = tmp_path_factory.mktemp("large")
        (folder / "solutions").mkdir()
        (folder / f"solutions/large{suffix}").write_text(SOLUTIONS[suffix])
        function = Function("out = large(v, limit)", cases, [Part("large", 1)])
        functions = [replace(function, seconds=0.3 if suffix == ".py" else 5)]
        return Checker(Assignment(2, "a", functions, folder=folder), runner, explains=True)

    return {".py": checker(".py", list), ".m": checker(".m", Row)}


@pytest.fixture
def told(checkers, monkeypatch):
    monkeypatch.setattr(Search, "repair", lambda *_: None)

    def causes(suffix, body):
        header = SOLUTIONS[suffix].partition("\n")[0]
        text = "\n ".join([header, *body.split("|")])
        [verdict] = checkers[suffix].check(Submission({f"large{suffix}": text.encode()})).parts
        assert verdict.status != "not_attempted"
        return " ".join(note.message for note in verdict.notes if note.kind == "cause")

    return causes


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return [x for x in v if x > limt]", "Line 2 uses `limt`, but no line gives it a first"),
        ("print([x for x in v if x > limit])", "Line 2 prints a value, but no line returns one."),
        (
            "v = v.sort()|return v + [limit]",
            "Line 2 uses the result of `v.sort()`, which is always",
        ),
        ("v.reverse|return v + [limit]", "Line 2 names `v.reverse` but does not call it."),
        ("v + [limit]|return v", "Line 2 works out `v + [limit]` and does not keep the result."),
        ("for x in v:| return [x + limit]", "The loop at line 2 never makes a second pass: line 3"),
        ("for x in v:| v.remove(x)|return v + [limit]", "`v` shrinks inside the loop at line 2"),
        ("while limit:| v = v[:]|return v", "no longer change anything in `limit`."),
        ("return v[len(v)] + limit", "line 2 stops at `v[len(v)]`, where `v` is the list ["),
        ("if limit > 9:| return v", "it ends after line 2, without reaching a `return`."),
        ("return large(v, limit + 1)", "the calls at line 2 go deeper and deeper"),
        ("return [x for x in v if x > 2]", "It never uses `limit`, on which the right result"),
        ("return [x for x in v[::-1] if x > limit]", "the result is in reverse order."),
        ("return v[: limit + 9]", "that was `v` unchanged."),
    ],
)
def test_python_gets_a_cause(told, body, words):
    assert words in told(".py", body)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("res = v(v > limit);", "No line gives the output `out` a value."),
        ("out = v(v > lim);", "Line 2 uses `lim`, but no line gives it a value."),
        (
            "if limit > 9|out = v;|end",
            "it ends without giving `out` a value. That is set only in line 3.",
        ),
        (
            "c = {limit};|out = v * c;",
            "line 3 stops on this input, `v` is 1x2 and `c` is a 1x1 cell",
        ),
        ("out = v;|v + limit", "Line 3 works out `v + limit` and does not keep the result."),
        ("out = v;|if limit % 2 == 0|out = -v;|end", "In line 3, `%` starts a comment"),
        ("a = 2v;|b = 3v;|c = 4v;|out = 5v;", "Line 2 cannot be read: check an operator."),
        ("error_at = v(1:2) * v(1:2);|out = limit;", "line 2 stops on this input, `v` is 1x"),
        (
            "out = v - limit;|out = v + 1;",
            "What line 2 puts in `out` is replaced before it is used.",
        ),
        ("out = v(0 < limit < v) + 1;", "Line 2 compares the 0 or 1 that one comparison gives"),
        ("out = (v + limit;", "It can be read after a change: at line 2, check the brackets."),
    ],
)
def test_octave_gets_a_cause(told, body, words):
    assert words in told(".m", body)


def test_words_that_only_restate_the_task_are_not_a_cause(told):
    # Its result "has all the right items, and more", as the argument itself has.
    assert told(".py", "return [x for x in v if x > limit - 2 or x % 2]") == ""


def examples(rows):
    return [Example(["it is long"] * is_long, is_long, result) for is_long, result in rows]


def test_a_condition_is_told_only_if_the_cases_outside_it_need_work():
    working = examples([(True, "a")] * 9 + [(False, "b"), (False, "c")] * 4)
    assert condition(working, working) == "it is long"
    idle = examples([(True, "a")] * 9 + [(False, None)] * 8)
    assert condition(idle, idle) == ""


def test_a_condition_that_luck_could_explain_is_not_told():
    few = examples([(True, "a")] * 2 + [(False, "b"), (False, "c"), (False, "d")])
    many_facts = [each._replace(facts=[*each.facts, *"xyz"]) for each in few]
    assert condition(many_facts, many_facts) == ""
