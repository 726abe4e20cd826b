"""Write a small Octave program from a seed."""

import random
import re
from dataclasses import dataclass

from tests.migrate.translate.generated.grammar import COMPOUNDS, EXPRESSIONS, GIVEN, STATEMENTS

_HOLE = re.compile(r"<(\$|=|k |)([a-z]+)(\d?)>")
_DEEPEST_EXPRESSION = 3
_DEEPEST_BLOCK = 2


@dataclass(frozen=True)
class Generated:
    """A function's body, or a script without the lines that set ``given``. It sets ``z``."""

    seed: int
    body: str
    given: tuple[str, ...]

    @property
    def is_script(self):
        return self.seed % 3 == 0


class _NoVariable(Exception):
    """The template needs a variable of a sort that none has yet."""


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.variables = dict(GIVEN)
        self.counters = set()  # which no other statement may change
        self.names = (f"v{k}" for k in range(1, 10_000))

    def block(self, depth, length):
        return "".join(f"\n{self.statement(depth)}" for _ in range(length)) + "\n"

    def statement(self, depth):
        is_compound = depth < _DEEPEST_BLOCK and self.random.random() < 0.3
        return self.any_of(COMPOUNDS if is_compound else STATEMENTS, depth, is_statement=True)

    def any_of(self, templates, depth, is_statement=False):
        for template in self.random.sample(templates, len(templates)):
            outer = dict(self.variables)
            try:
                text, made = self.filled(template, depth, is_statement)
            except _NoVariable:
                self.variables = outer
                continue
            self.variables = outer | made
            return text
        raise _NoVariable

    def filled(self, template, depth, is_statement):
        """The template's text, and the variables that it gives their first values."""
        named, made, counters = {}, {}, {}

        def fill(hole):
            mark, sort, digit = hole.groups()
            if sort == "block":
                return self.inner_block(depth, counters)
            if not mark:
                return self.expression(sort, 0 if is_statement else depth + 1)
            if digit and (sort, digit) in named:
                return named[sort, digit]
            is_target = is_statement and (hole.start() == 0 or template.startswith("["))
            name = self.variable(mark, sort, is_target)
            if mark == "=":
                made[name] = sort
            elif mark == "k ":
                counters[name] = sort
                self.counters.add(name)
            named[sort, digit] = name
            return name

        return _HOLE.sub(fill, template), made

    def variable(self, mark, sort, is_target):
        own = [name for name, each in self.variables.items() if each == sort]
        if is_target or mark == "=":
            own = [name for name in own if name not in self.counters]
        if mark == "$" and not own:
            raise _NoVariable
        if mark == "$" or (mark == "=" and own and self.random.random() < 0.5):
            return self.random.choice(own[-3:] if self.random.random() < 0.7 else own)
        return next(self.names)

    def inner_block(self, depth, counters):
        outer = dict(self.variables)
        self.variables |= counters
        text = self.block(depth + 1, self.random.randint(1, 2))
        self.variables = outer
        return text

    def expression(self, sort, depth):
        own = [name for name, each in self.variables.items() if each == sort]
        if own and self.random.random() < 0.15 + depth * 0.85 / _DEEPEST_EXPRESSION:
            return self.random.choice(own[-4:] if self.random.random() < 0.7 else own)
        templates = EXPRESSIONS[sort]
        if depth >= _DEEPEST_EXPRESSION:
            templates = sorted(templates, key=lambda text: len(_HOLE.findall(text)))[:4]
        return self.any_of(templates, depth)


def generated(seed):
    writer = _Writer(seed)
    lines = [writer.statement(0) for _ in range(writer.random.randint(3, 7))]
    used = dict.fromkeys(re.findall(r"(?<![\w.'])\w+", " ".join(lines)))
    results = [name for name in used if writer.variables.get(name, "handle") != "handle"]
    kept = [name for name in results if writer.random.random() < 0.8] or results
    body = "\n".join([*lines, f"z = {{{', '.join(kept)}}};"])
    return Generated(seed, body, tuple(name for name in GIVEN if name in used))
