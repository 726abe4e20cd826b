"""The operators and functions that people write in one another's place.

A mutant takes the first of each row. The search for a repair tries them all.
"""

# After an ordering come its reverse, and then the one that differs only on the boundary.
_ORDERINGS = {
    "<": (">", "<=", ">=", "==", "!="), "<=": (">=", "<", ">", "==", "!="),
    ">": ("<", ">=", "<=", "==", "!="), ">=": ("<=", ">", "<", "==", "!="),
}  # fmt: skip
BOUNDARIES = {operator: others[1] for operator, others in _ORDERINGS.items()}

OCTAVE_OPERATORS = {
    **_ORDERINGS, "==": ("!=", *_ORDERINGS), "!=": ("==", *_ORDERINGS),
    "+": ("-", "*"), "-": ("+",), "*": ("/", ".*", "+"), ".*": ("./", "*", ".^"),
    "/": ("*", "./", "\\"), "./": (".*", "/"), "\\": ("*", "/"), "^": ("*", ".^"),
    ".^": (".*", "^"), "&": ("|", "&&"), "|": ("&", "||"), "&&": ("||", "&"), "||": ("&&", "|"),
}  # fmt: skip
PYTHON_OPERATORS = {
    **_ORDERINGS, "==": ("!=", *_ORDERINGS, "in"), "!=": ("==", *_ORDERINGS, "not in"),
    "in": ("not in", "=="), "not in": ("in", "!="), "and": ("or",), "or": ("and",),
    "+": ("-", "*"), "-": ("+",), "*": ("/", "@", "**", "+"), "/": ("*", "//"),
    "//": ("%", "/"), "%": ("//",), "**": ("*",), "@": ("*",),
}  # fmt: skip
FUNCTIONS = {
    "max": ("min",), "min": ("max",), "any": ("all",), "all": ("any",), "round": ("floor", "ceil"),
    "ceil": ("round", "floor"), "floor": ("round", "ceil", "fix"),
    "fix": ("round", "floor", "ceil"),
}  # fmt: skip
