"""Small pieces of English that messages share."""

from collections.abc import Sequence

_LONGEST_LITERAL = 240


def counted(number: int, noun: str) -> str:
    """``1 case``, ``2 cases``."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def some(names: Sequence[str], most: int = 5) -> str:
    """``a, b, c, d, e and 7 more``."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def shortened(literal: str) -> str:
    """A value as code would write it, cut after a whole element if it is long."""
    if len(literal) <= _LONGEST_LITERAL:
        return literal
    start = literal[: _LONGEST_LITERAL // 2]
    return f"{start.rpartition(' ')[0] or start} ... ({len(literal):,} characters in all)"
