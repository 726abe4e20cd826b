"""Octave must give the same value for a text and for our tree of it, fully parenthesised."""

import random

import pytest

from pyported.runners import Call, Job, Program
from pyported.syntax import ParseError, parse_expression, tree
from pyported.syntax.unparse import unparse
from pyported.values.compare import difference
from pyported.values.tolerance import Tolerance

EVALUATE = b"""
function value = evaluate(text)
  a = 2; b = 3; z = 0; c = 0.5 + 2i; A = [1 2; 3 5]; s.v = [4 1];
  try
    eval(["value = " text ";"]);
    value = {size(value), value};
  catch problem
    value = merge(strncmp(problem.message, "parse error", 11), "no parse", "fails");
  end
end
"""
ATOMS = ["a", "b", "z", "c", "A", "2", "1.", "A(2)", "A(end, 1)", "s.v"]
BINARY = r"+ - + - * / \ ^ ^ .* ./ .^ : < == ~= & | && ||".split()


def random_text(rng, depth):
    def gap():
        return rng.choice(["", " "])

    def inner():
        return random_text(rng, depth - 1)

    if depth == 0:
        return rng.choice(ATOMS)
    return rng.choices(
        [
            lambda: inner() + gap() + rng.choice(BINARY) + gap() + inner(),
            lambda: rng.choice("-+!~") + gap() + inner(),
            lambda: inner() + rng.choice(["'", ".'"]),
            lambda: f"({inner()})",
            lambda: f"[{inner()}{rng.choice([' ', ' ', ',', ';'])}{inner()}]",
            lambda: rng.choice(ATOMS),
        ],
        [8, 2, 2, 1, 2, 3],
    )[0]()


def parenthesised(node):
    if isinstance(node, tree.Name | tree.End | tree.Field):
        return unparse(node)
    flat = tree.map_children(node, lambda child: tree.Name(parenthesised(child)))
    return f"({unparse(flat)})"


def disagreements(runner, texts):
    ours = []
    for text in texts:
        try:
            node = parse_expression(text)
            assert parse_expression(unparse(node)) == node
            ours.append(parenthesised(node))
        except ParseError:
            ours.append(")")
    calls = [Call((text,)) for text in texts + ours]
    [outcomes] = runner.run(
        Program("octave", {"evaluate.m": EVALUATE}), [Job("evaluate", calls, 60)]
    )
    values = [outcome.values[0] for outcome in outcomes]
    assert sum(not isinstance(value, str) for value in values) > len(values) / 2
    pairs = zip(texts, ours, values, values[len(texts) :], strict=False)
    tolerance = Tolerance(1e-9, 1e-12)
    return [(text, our) for text, our, want, got in pairs if difference(want, got, tolerance)]


def random_texts(seed, count):
    rng = random.Random(seed)
    texts = (random_text(rng, 3) for _ in range(count))
    # These spell increments, and operators that only Octave 7 has.
    return [text for text in texts if not any(p in text for p in ("++", "--", "1..", "1.'"))]


@pytest.mark.parity
def test_random_expressions_group_as_in_octave(runner):
    assert disagreements(runner, random_texts(0, 1500)) == []


@pytest.mark.parity
def test_the_groupings_that_other_parsers_get_wrong(runner):
    texts = "-a^2 a^b^a A.^A' 1./A a|z&z 1:b==2 a^-A' a^-a^a !z==a -a:b A'(2) a^A(2)' a/b*a".split()
    assert disagreements(runner, texts) == []
