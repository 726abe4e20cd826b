"""What a value's name, its help text and an ``arguments`` block say about it."""

import re
from collections.abc import Iterator, Sequence

from pyported.cases.guesses.sorts import MATRICES, SCALARS, VECTORS, WHOLES, Hint, Sort, hint
from pyported.cases.guesses.uses import FILE, Uses
from pyported.syntax import tree

S = Sort
_BY_NAME: dict[str, Hint] = {
    r"[kmnpKMN]\d?|[nN]_?[a-z]|(?i:num\w*|\w*(size|count|degree|order|dim))": hint(1.6, *WHOLES),
    r"(?i:\w*(max_?it|iter|it_?max|steps)\w*|[nk]_?max|max_?n)": hint(6, S.ITERATIONS),
    r"(?i:\w*tol\w*|eps\w*|es|err\w*|prec\w*|accuracy)": hint(4, S.TOLERANCE),
    r"h|d[tx]|step\w*|delta\w*": hint(3, S.STEP),
    r"alpha|beta|lambda|rate|rho|prob\w*": hint(2, S.FRACTION),
    r"(?i:[fg]\d?|fn|fcn|fun\w*|\w*func?|\w*handle|d+f\w*|fp\w*|dydt|jac\w*)": hint(2, S.HANDLE),
    r"(?i:d[uxy]d[tx]|ode(fu?n|fcn)?)": hint(2, S.HANDLE),
    r"(?i:\w*span|\w*interval|range|bounds)": hint(5, S.INTERVAL),
    r"[A-M]\w?|[Q-Z]\d?|(?i:mat\w*|data)": hint(1.2, S.MATRIX, S.SQUARE),
    r"(?i:v\d?|\w*vec\w*|arr\w*|list|seq\w*|signal|values|coef\w*)": hint(1.5, S.VECTOR),
    r"(?i:s|\w*str|str\w*|\w*te?xt|\w*name|words?|message|msg|sentence)": hint(4, S.TEXT),
    r"(?i:ch|char\w*|letter)": hint(5, S.LETTER),
    r"(?i:file_?(name|path)?|fname)": hint(7, S.FILE),
    r"[ij]|ii|jj|row|col|pos|index": hint(1.6, S.COUNT, S.ONE),
    r"(?i:labels?|idx|indices|perm\w*)": hint(3, S.INDICES),
    r"(?i:elements|faces|triangles|connectivity)": hint(4, S.INDEX_TABLE),
    r"(?i:im|\w*img\w*|\w*image\w*)": hint(4, S.IMAGE) + hint(3, S.COLOUR_IMAGE),
    r"first|low?|left|start": hint(2.5, S.ONE),
    r"last|hi(gh)?|right|stop": hint(2.5, S.LENGTH),
    r"(?i:years?)": hint(3, S.LARGE_WHOLE),
    r"(?i:months?|days?|shift|key)": hint(2, S.LENGTH, S.COUNT),
    r"is_?[A-Z]\w*|is_\w+|\w*[fF]lag|verbose|debug": hint(3, S.FLAG),
}
_BY_WORD: dict[str, Hint] = {
    r"matri[xc]": hint(3, *MATRICES[:4]),
    r"square matri": hint(3, S.SQUARE, S.DEFINITE),
    r"definite|symmetric|covariance": hint(4, S.DEFINITE),
    r"ve[ck]tor|array|sequence|\blist\b|coefficients|signal": hint(3, *VECTORS[:4]),
    r"sorted|increasing|ascending": hint(2, S.RISING),
    r"probabilit": hint(2.5, S.PROBABILITIES),
    r"labels|indices|integer ve": hint(2, S.INDICES),
    r"scalar": hint(3, *SCALARS[:2], *WHOLES),
    r"integer|\bint\b|number of|how many|\border\b|length of": hint(2.5, *WHOLES),
    r"toleran": hint(4, S.TOLERANCE),
    r"iterations": hint(3, S.ITERATIONS),
    r"step ?(size|length)": hint(3, S.STEP),
    r"string|\btext\b|char(acter)? (vector|array)": hint(4, S.TEXT),
    r"handle|^\W*(an? |the )?function\b|enter (an? |the )?function": hint(4, S.HANDLE),
    r"file ?name": FILE,
}
_SIZE = r"\b([A-Za-z]|\d{1,2})"
_SHAPE = re.compile(rf"{_SIZE}(?: ?[x\u00d7] ?|[- ]by[- ])([A-Za-z]|\d{{1,2}})\b")
_LENGTH_OF_A_TYPE = 22  # in letters, as of "symmetric positive definite"
_TYPE_WORDS = "matrix|vector|array|scalar|integer|int|string"


def comment_lines(code: tree.Node) -> list[str]:
    comments = (node for node in tree.walk(code) if isinstance(node, tree.Comment))
    return [line.lstrip("%#") for comment in comments for line in comment.text.splitlines()]


def add_descriptions(uses: Uses, comments: Sequence[str]) -> None:
    """Add what the value's name and the ``comments`` on it say, and the same for its fields."""
    for pattern, evidence in _BY_NAME.items():
        if re.fullmatch(pattern, uses.name):
            uses.add(evidence)
    for description in _descriptions(uses.name, comments) if uses.name else ():
        add_description(uses, description)
    for inner in uses.fields.values():
        add_descriptions(inner, comments)


def _descriptions(name: str, comments: Sequence[str]) -> Iterator[str]:
    """Such as "x, y: two vectors", "x is a vector" and "takes the vector x"."""
    name = re.escape(name)
    entry = re.compile(rf"^\W*(?:\w+: *)?(?:\w+, *)*{name}(?:, *\w+)*\s*(?:[-:=.(]|is |are )(.*)")
    phrase = re.compile(rf"((?:\S+ )?(?:{_TYPE_WORDS})),? (?:called )?{name}\b(?! [a-z]+ of)")
    for line in comments:
        if found := entry.match(line) or (name != "a" and phrase.search(line)):
            yield found[1][:60]


def add_description(uses: Uses, description: str) -> None:
    """Add what a phrase such as "an n-by-1 vector" says."""
    matches = ((re.search(words, description, re.I), each) for words, each in _BY_WORD.items())
    starts = [(found.start(), evidence) for found, evidence in matches if found]
    for start, evidence in starts:
        # Later words are often about another value, as in "tolerance for the norm of the vector".
        if start <= min(starts, key=lambda each: each[0])[0] + _LENGTH_OF_A_TYPE:
            uses.add(evidence)
    if found := re.search(r"(row|column)[- ]vector", description, re.IGNORECASE):
        uses.orientation = found[1].lower()
    if found := _SHAPE.search(description):
        _add_shape(uses, [int(size) if size.isdigit() else size for size in found.groups()])
    elif found := re.search(r"\b(\d{1,2})[- ](point|element)", description):
        uses.largest = (int(found[1]),)


def _add_shape(uses: Uses, shape: Sequence[int | str]) -> None:
    rows, columns = uses.shape = uses.shape or tuple(shape)
    if rows == columns == 1:
        uses.add(hint(5, *SCALARS[:4], *WHOLES))
    elif 1 in (rows, columns):
        uses.add(hint(5, *VECTORS[:4]))
        uses.orientation = "row" if rows == 1 else "column"
    else:
        uses.add(hint(5, S.SQUARE, S.DEFINITE) if rows == columns else hint(5, S.MATRIX))


def add_rule(uses: Uses, rule: tree.ArgumentRule) -> None:
    """Add what a line of an ``arguments`` block says."""
    if len(rule.size) == 2:
        sizes = zip(rule.size, "mn", strict=True)
        _add_shape(uses, [int(s.text) if isinstance(s, tree.Number) else any_ for s, any_ in sizes])
    checks = " ".join(name.id for name in rule.validators if isinstance(name, tree.Name))
    add_description(uses, f"{rule.class_name.replace('char', 'text')} {checks}")
