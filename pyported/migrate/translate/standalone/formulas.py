"""Functions that a program is given as text, in Octave's notation."""

import re
from typing import Any

import numpy as np


def _inline(text: str, *names: str) -> Any:
    """Return the function that text gives, such as "x^2 - 1" or "@(t, y) sin(t) .* y"."""
    if head := re.match(r"\s*@\s*\(([\w, ]*)\)", text):
        text, names = text[head.end() :], tuple(head[1].replace(",", " ").split())
    elif not names:
        found = set(re.findall(r"\b[A-Za-z]\w*\b(?!\s*\()", text)) - {"pi"}
        if found & {"e", "eps", "i", "I", "Inf", "inf", "j", "J", "NaN", "nan"}:
            raise ArithmeticError(f"expected no constant but pi in {text!r}")
        names = tuple(sorted(found)) or ("x",)

    def function(*args: Any) -> Any:
        ranks = [np.ndim(arg) for arg in args if np.ndim(arg)]
        with np.errstate(all="ignore", invalid="raise"):  # as for a result that is complex
            value = _Formula(text, dict(zip(names, args, strict=True))).value()
        if (1 in ranks and ranks[1:]) or np.shape(value) != np.broadcast(0, *args).shape:
            raise ArithmeticError(f"expected at most one vector, and that {text!r} uses it")
        return value

    vars(function)["text"] = None  # Octave lays it out anew
    return function


class _Formula:
    """Works out a formula of real numbers, with Octave's order of operations."""

    def __init__(self, text: str, variables: dict[str, Any]) -> None:
        number = r"(?:\d+(?:\.(?![*/^])\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
        self.tokens = [*re.findall(rf"{number}|\w+|\.?[*/^]|\+\+|--|\S", text), "the end"]
        self.variables = {"pi": np.pi} | variables

    def value(self, closer: str = "the end") -> Any:
        total = self.product()
        while self.tokens[0] in ("+", "-"):
            total = total + self.product()  # which takes the sign for its own
        if (token := self.tokens.pop(0)) != closer:
            raise ArithmeticError(f"expected {closer} in the formula; got {token}")
        return total

    def product(self) -> Any:
        left = self.power()
        while self.tokens[0] in ("*", ".*", "/", "./"):
            operator, right = self.tokens.pop(0), self.power()
            if np.ndim(right) and (operator == "/" or (operator == "*" and np.ndim(left))):
                raise ArithmeticError(f"expected .{operator} between arrays in the formula")
            left = left * right if "*" in operator else left / right
        return left

    def power(self) -> Any:
        sign, base = self.sign(), self.operand()
        while self.tokens[0] in ("^", ".^"):
            operator, exponent = self.tokens.pop(0), self.sign() * self.operand()
            if operator == "^" and (np.ndim(base) or np.ndim(exponent)):
                raise ArithmeticError("expected .^ for an array in the formula")
            base = base**exponent
        return sign * base

    def sign(self) -> int:
        if self.tokens[0] not in ("+", "-"):
            return 1
        return (1 if self.tokens.pop(0) == "+" else -1) * self.sign()

    def operand(self) -> Any:
        known = "abs acos asin atan cos cosh exp log log10 log2 sign sin sinh sqrt tan tanh"
        token = self.tokens.pop(0)
        if token == "(":
            return self.value(")")
        if token in self.variables:
            return np.asarray(self.variables[token]).astype(float, casting="safe")[()]
        if token in known.split() and self.tokens[0] == "(":
            return getattr(np, token)(self.operand())
        if not re.match(r"\.?\d", token):
            raise ArithmeticError(f"expected a number or a function in the formula; got {token}")
        return np.float64(token)
