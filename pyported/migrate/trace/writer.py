"""A tree as Octave text again, with hooks for the probes."""

from collections.abc import Iterable

from pyported.syntax import tree


def quoted(text: str, quote: str = "'") -> str:
    """Octave source for ``text``. The quote matters, as ``printf`` reads escapes only after ``'``."""
    if quote == "'":
        return "'" + text.replace("'", "''") + "'"
    return '"' + "".join(f"\\{ord(c):03o}" if c < " " or c in '"\\' else c for c in text) + '"'


class Writer:
    """Writes one statement a line, without comments, and every operation in parentheses."""

    def expression(self, node: tree.Expression) -> str:
        write = self.expression
        match node:
            case tree.Number(text):
                return text
            case tree.String(value, quote):
                return quoted(value, quote)
            case tree.Name(name):
                return name
            case tree.Colon():
                return ":"
            case tree.End():
                return "end"
            case tree.Ignored():
                return "~"
            case tree.Unary(op, operand):
                return f"({op}{write(operand)})"
            case tree.Transpose(op, operand):
                return f"({write(operand)}{op})"
            case tree.Increment(op, operand, prefix):
                return f"({op}{self.base(operand)})" if prefix else f"({self.base(operand)}{op})"
            case tree.Binary(op, left, right):
                return f"({write(left)} {op} {write(right)})"
            case tree.Range(start, step, stop):
                return "(" + ":".join(write(part) for part in (start, step, stop) if part) + ")"
            case tree.Index() | tree.CellIndex() | tree.Field() | tree.DynamicField():
                return self.base(node)
            case tree.Matrix(rows):
                return "[" + "; ".join(map(self.listed, rows)) + "]"
            case tree.Cell(rows):
                return "{" + "; ".join(map(self.listed, rows)) + "}"
            case tree.FunctionHandle(name):
                return f"@{name}"
            case tree.AnonymousFunction(parameters, body):
                return f"(@({self.parameters(parameters)}) {write(body)})"
            case tree.AssignExpression(targets, op, value):
                return f"({self.targets(targets)} {op} {write(value)})"
        raise TypeError(node)

    def base(self, node: tree.Expression) -> str:
        """A chain of indices and fields, which must stay in one piece to be assigned to."""
        match node:
            case tree.Name(name):
                return name
            case tree.Index(base, args):
                return f"{self.base(base)}({self.listed(args)})"
            case tree.CellIndex(base, args):
                return f"{self.base(base)}{{{self.listed(args)}}}"
            case tree.Field(base, name):
                return f"{self.base(base)}.{name}"
            case tree.DynamicField(base, key):
                return f"{self.base(base)}.({self.expression(key)})"
        return self.expression(node)

    def listed(self, nodes: Iterable[tree.Expression]) -> str:
        return ", ".join(map(self.expression, nodes))

    def targets(self, nodes: tuple[tree.Expression, ...]) -> str:
        text = ", ".join(map(self.base, nodes))
        spread = isinstance(nodes[0], tree.CellIndex) and any(
            isinstance(arg, tree.Colon | tree.Range) for arg in nodes[0].args
        )
        return f"[{text}]" if len(nodes) > 1 or spread or text == "~" else text

    def parameters(self, nodes: Iterable[tree.Parameter], separator: str = ", ") -> str:
        return separator.join(
            f"{node.name} = {self.expression(node.default)}" if node.default else node.name
            for node in nodes
        )

    def block(self, nodes: tree.Block | None) -> str:
        return "".join(
            self.statement(node) + "\n"
            for node in nodes or ()
            if not isinstance(node, tree.Comment | tree.Blank)
        )

    def body(self, node: tree.For | tree.FunctionDefinition) -> str:
        """The block of a statement that gives values to variables."""
        return self.block(node.body)

    def statement(self, node: tree.Statement) -> str:
        write, block = self.expression, self.block
        match node:
            case tree.ExpressionStatement(value):
                return self.base(value) + ";"
            case tree.Assign(targets, op, value):
                return f"{self.targets(targets)} {op} {write(value)};"
            case tree.Command(name, words):
                return f"{name}({', '.join(map(quoted, words))});"
            case tree.If(clauses, otherwise):
                tests = "else".join(f"if ({write(c.test)})\n{block(c.body)}" for c in clauses)
                return f"{tests}else\n{block(otherwise)}end"
            case tree.Switch(subject, clauses, otherwise):
                cases = "".join(f"case {write(c.test)}\n{block(c.body)}" for c in clauses)
                return f"switch ({write(subject)})\n{cases}otherwise\n{block(otherwise)}end"
            case tree.For(target, values):
                return f"for {self.base(target)} = {write(values)}\n{self.body(node)}end"
            case tree.While(test, body):
                return f"while ({write(test)})\n{block(body)}end"
            case tree.DoUntil(body, test):
                return f"do\n{block(body)}until ({write(test)})"
            case tree.Try(body, name, handler):
                return f"try\n{block(body)}catch {name or ''}\n{block(handler)}end"
            case tree.UnwindProtect(body, cleanup):
                return f"unwind_protect\n{block(body)}unwind_protect_cleanup\n{block(cleanup)}end"
            case tree.Break() | tree.Continue() | tree.Return():
                return type(node).__name__.lower()
            case tree.Declaration(kind, names):
                return f"{kind} {self.parameters(names, ' ')};"
            case tree.FunctionDefinition(name, parameters, results):
                header = f"[{', '.join(results)}] = {name}({self.parameters(parameters)})"
                return f"function {header}\n{self.body(node)}end"
        raise TypeError(node)
