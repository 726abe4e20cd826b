"""The pieces that generated programs are made of.

``<sort>`` stands for an expression of that sort, ``<$sort>`` for a variable that has a value,
``<=sort>`` for one that is given a value, and ``<block>`` for statements. A digit after a variable
names the same one again, and ``<k>`` is a new loop counter. Sizes fit together: a ``row`` has n
elements, a ``col`` m, a ``mat`` m by n and a ``square`` m by m. A ``list`` is a row of any length,
a ``stack`` a column of any length, and a ``table`` has n columns. An ``i`` is from 1 to m, a
``j`` from 1 to n, and a ``step`` is small enough to end a range.
"""

# ruff: noqa: E501

# What functions take and scripts set first, with their sorts.
GIVEN = {
    "s": "num",
    "u": "num",
    "h": "step",
    "q": "count",
    "r": "row",
    "c": "col",
    "y": "col",
    "A": "square",
    "B": "mat",
    "t": "text",
}

_EXPRESSIONS = {
    "num": r"""
        <$step> | 2 | -3 | 0.5 | 1e2 | 0 | 7 | <count> | <i> | <flag>
        (<num> + <num>) | (<num> - <num>) | <num> * <num> | <num> / <num> | -<$num> | (<num> \ <num>)
        (<num>) ^ 2 | (<num>) ^ <count> | (<num>) ^ -1 | abs(<num>) ^ 0.5 | (<$num>) ^ <$num> | 2 ^ <count> | 10 ^ (<count> + 18)
        (<flag> + <flag>) | (<flag> - <flag>) | floor(<num>) | abs(<num>)
        <$row>(<j>) | <$col>(<i>) | <$mat>(<i>, <j>) | <$square>(<i>, <i>) | <$mat>(<j>) | <$row>(end) | <$col>(end - 1)
        <$row>(<count>) | <$col>(<i> - 1) | <$row>(end - <count>) | <$row>(<$num>) | <$list>(1) | <$mat>(end, 1) | <$row>(1, <j>)
        sum(<row>) | sum(<list>) | sum(<stack>) | sum(<$mat>(:)) | (<col>)' * <col> | (<row> * (<row>)')
        <$col1>(2:end)' * <$col1>(2:end) | sum(<$row>(<mask>), 2) | <$square>(<i>, :) * <col> | 1 / <count>
        <$handle>(<num>) | <$struct>.a | <$cell>{1} | <$struct>.v(<i>) | <$cell>{2}(<j>) | <$structs>(end).a
        twice(<num>) | added(<num>) | added(<num>, <num>) | least(<row>) | total(<num>, <num>, <num>) | applied(<$handle>, <num>)
    """,
    "count": r"""
        0 | 1 | 2 | 3 | <i> | <j> | (<count> + 1) | (<count> - 1) | 2 * <$count>
        numel(<list>) | length(<stack>) | size(<mat>, 1) | size(<table>, 1) | size(<row>, 2) | size(<col>, 2) | numel(<text>)
        sum(<mask>) | floor(<$count> / 2) | mod(<count>, 2) | numel(<$cell>) | numel(<$structs>) | size(<$either>, 1)
        size(<$col>(2:end), 1) | size(<$row>(<mask>), 1) | size(<$mat>(:, <count>), 2)
    """,
    "step": "0.5 | <$step> / 2 | <count> / 2 | 0.3 / 0.1 | (<$step> + 1)",
    "i": "1 | numel(<$col>) | size(<$mat>, 1) | ceil(numel(<$col>) / 2)",
    "j": "1 | length(<$row>) | size(<$mat>, 2) | min(2, numel(<$row>))",
    "flag": r"""
        (<num> > <num>) | (<num> <= <num>) | (<count> == <count>) | (<count> ~= 1) | ~<$flag> | true | false | ~<$num>
        (<flag> && <flag>) | (<flag> || <flag>) | (<flag> & <flag>) | isempty(<list>) | any(<mask>) | strcmp(<text>, 'ab')
    """,
    "test": "<flag> | <flag> | <flag> | <mask> | <list> > 0 | <count> | ~(<count> > 1) | <num>",
    "mask": r"""
        (<row> > <num>) | (<row> == <row>) | (<mask> & <mask>) | (<mask>|<mask>) | ~<$mask> | (<row> <= 1)
    """,
    "row": r"""
        (<row> + <row>) | (<row> - <num>) | <row> .* <row> | <row> ./ <row> | <num> * <row> | <row> / <num> | -<$row>
        (<row>) .^ 2 | (<row>) .^ <count> | 2 .^ (<row>) | (<row>) .^ -1 | (1:numel(<$row>)) .^ 30 | (<row>) .^ <$num>
        (1:numel(<$row>)) | (numel(<$row>):-1:1) | zeros(1, numel(<$row>)) | ones(size(<$row>)) | (<mask> + <mask>) | <mask> .* <row>
        <$mat>(<i>, :) | <$row>(end:-1:1) | <$row>([2:end, 1]) | ((<col>)' * <mat>) | sum(<mat>, 1) | <$row>(:)' | <$cell>{2}
        <$handle>(<row>) | twice(<row>) | zeroed(<row>) | ranked(<row>) | [<$row>(2:end), <num>]
    """,
    "col": r"""
        (<col> + <col>) | (<num> - <col>) | <col> .* <col> | <col> * <num> | (<square> * <col>) | (<mat> * (<row>)')
        <$mat>(:, <j>) | <$square>(<i>, :)' | (1:numel(<$col>))' | zeros(numel(<$col>), 1) | sum(<mat>, 2) | <$struct>.v
        (A \ <col>) | [<num>; <$col>(1:end - 1)] | twice(<col>) | zeroed(<col>) | ranked(<col>) | (<col> > 0) * 2
    """,
    "mat": r"""
        (<mat> + <mat>) | (<mat> - <row>) | <mat> .* <col> | (<col> + <row>) | (<col> * <row>) | (<square> * <mat>) | <mat> / <num>
        zeros(size(<$mat>)) | <$mat>(:, end:-1:1) | (<mat> > <num>) .* <mat> | (<mat>) .^ 2 | (A \ <mat>) | twice(<mat>)
        reshape(1:numel(B), size(B, 1), size(B, 2)) | <$mat>([end, 1:end - 1], :)
    """,
    "square": r"""
        (<square>)' | (<square> * <square>) | (<mat> * (<mat>)') | (<col> * (<col>)') | eye(numel(<$col>)) | (<square>) ^ 2
        (<square> - <num>) | (<col> - (<col>)') | diag(<col>) | <num> * <square> | (<square> + <square>)
    """,
    "list": r"""
        <row> | [] | [1, 2, 3] | [<num>, <num>] | [<list>, <num>] | [<list>, <list>] | <list> * <num> | (<stack>)'
        (1:<count>) | (<count>:<count>) | (<count>:-1:1) | (0:<step>:3) | (1:<step>) | (<step>:4) | (0:2:<count>) | (3:-1:<step>) | (1:<count>:5)
        <$row>(<mask>) | <$row>(1:<count>) | <$row>(<count>:end) | <$row>(1:<count> - 1) | <$row>(2:end - <count>) | <$list>(1:2:end)
        <$row>(<j>:-1:1) | <$row>([<j>, <j>]) | find(<mask>) | <$row>(find(<mask>)) | <$mat>(<i>, <j>:end) | <$row>(end - 1:end)
        [<$structs>.a] | <$row>((1:<count>) + 1) | (<text> - 'a') | <$row>(1:end / 2)
    """,
    "stack": r"""
        <col> | <$mat>(:) | [<stack>; <num>] | [<col>; <stack>] | (<list>)(:) | <$col>(<col> > 0) | <$col>(<i> + 1:end) | <$mat>(1:<i> - 1, <j>)
    """,
    "table": r"""
        <mat> | [<table>; <row>] | <$mat>(<col> > 0, :) | <$mat>(1:<count>, :) | <$mat>([<i>, <i>], :) | [<row>; <row>] | zeros(<count>, numel(<$row>))
    """,
    "either": "<row> | <col> | <num>",
    "text": r"""
        'ab' | 'x y' | [<text>, <text>] | [<text>, '!'] | <$text>(end:-1:1) | <$text>(1:<count>) | <$text>(2:end) | upper(<text>)
        sprintf('%d', <count>) | <$text>(<$text> ~= 'b') | <$cell>{3} | <$struct>.name
    """,
    "cell": "{<num>, <row>, <text>} | {<num>, <$row1>, <text>, <$row1>}",
    "struct": "struct('a', <num>, 'v', <col>, 'name', <text>)",
    "structs": "[<struct>, <struct>]",
    "handle": "@(x) x * <$num> | @(x) x .^ 2 + <num> | @(x) <$row>(1) - x | @twice | @abs | @(x) <$handle>(x) + 1",
}

_STATEMENTS = r"""
    <=num> = <num>; | <=num> = <num>; | <=count> = <count>; | <=flag> = <flag>; | <=mask> = <mask>; | <=text> = <text>;
    <=row> = <row>; | <=row> = <$row>; | <=col> = <col>; | <=mat> = <mat>; | <=mat> = <$mat>; | <=square> = <square>;
    <=list> = <list>; | <=list> = <list>; | <=stack> = <stack>; | <=table> = <table>; | <=either> = <either>;
    <=cell> = <cell>; | <=struct> = <struct>; | <=structs> = <structs>; | <=handle> = <handle>;
    <$num> += <num>; | <$num> *= <num>; | <$row> -= <row>; | <$col1> = <$col1> + <col>; | <$count>++;
    <$row>(<j>) = <num>; | <$col>(<i>) = <num>; | <$mat>(<i>, <j>) = <num>; | <$mat>(<i>, :) = <row>; | <$mat>(:, <j>) = <col>;
    <$row>(<mask>) = <num>; | <$row>(2:end) = <num>; | <$row>(<j>) += <num>; | <$mat1>(<$mat1> > <num>) = 0; | <$mat>(<j>) = <num>;
    <$mat1>([1, end], :) = <$mat1>([end, 1], :); | <$row1>(2:end) = <$row1>(1:end - 1); | <$mask>(<j>) = <num> > 0; | <$col>(:) = <num>;
    <$mat>(3:end, :) = <row>; | <$mat>(1:3, :) = <mat>; | <$mat>(1:4) = <row>; | <$col>(1:3) = <col>; | <$square>(<i>, <i>) = <num>;
    <$list>(end + 1) = <num>; | <$list>(<count> + 1) = <num>; | <$list>(1:<count>) = <num>; | <$list1> = [<$list1>, <num>];
    <$stack1> = [<$stack1>; <num>]; | <$table>(end + 1, :) = <row>; | <$table1> = [<$table1>; <row>]; | <$stack>(end + 1, 1) = <num>;
    <$list>(1) = []; | <$list1>(<$list1> > <num>) = []; | <$list>(2:<count>) = []; | <$table>(<count>, :) = []; | <$stack>(end) = [];
    <$cell>{1} = <num>; | <$cell>{2} = <row>; | <$cell>{2}(<j>) = <num>; | <$cell>{end + 1} = <list>; | <$cell1>{4} = <$cell1>{2};
    <$struct>.a = <num>; | <$struct>.v(<i>) = <num>; | <$struct>.v = <col>; | <$struct>.a += 1;
    <$structs>(end + 1) = <struct>; | <$structs>(1).v(<i>) = <num>; | <$structs>(2).a = <num>;
    <$text>(1) = 'Z'; | <$text>(end + 1) = '?'; | <$text>(<count>) = '_'; | <$text>(1) = [];
    [<=num>, <=num>] = least(<row>); | [~, <=num>] = least(<row>); | [<=num>, <=row>] = scored(<row>); | <=num> = scored(<row>);
    [<=count>, <=count>] = size(<table>); | [<$num1>, <$num2>] = deal(<$num2>, <$num1>);
"""

_COMPOUNDS = r"""
    if <test>, <block> end | if <test>, <block> else, <block> end | if <test>, <block> elseif <test>, <block> else, <block> end
    for <k i> = 1:numel(<$col>), <block> end | for <k j> = 1:length(<$row>), <block> end | for <k j> = numel(<$row>):-1:1, <block> end
    for <k i> = 2:size(<$mat>, 1), <block> end | for <k count> = 0:<count>, <block> end | for <k count> = 1:<step>, <block> end
    for <k num> = <row>, <block> end | for <k col> = <mat>, <block> end | for <k j> = find(<mask>), <block> end
    for <k j> = 1:numel(<$row>), if <flag>, continue; end; <block> if <flag>, break; end; end
    for <k j1> = 1:numel(<$row>), <=list1>(<$j1>) = <num>; end
    for <k j1> = 1:numel(<$row>), if <flag>, <=list1>(<$j1>) = <num>; end, end
    <k count1> = 0; while <$count1> < 3 && <flag>, <$count1> = <$count1> + 1; <block> end
    <k j1> = numel(<$row>); while <$j1> > 0, <block> <$j1> = <$j1> - 1; end
    <k count1> = 0; do, <block> <$count1>++; until <$count1> >= 2
    switch <count>, case 0, <block> case {1, 3}, <block> otherwise, <block> end
    try, <block> if <flag>, error('no'); end; <block> catch, <block> end
"""

# Functions that any program may call.
LIBRARY = {
    "twice": "function y = twice(x)\ny = x + x;\nend",
    "added": "function y = added(x, by)\nif nargin < 2, by = 1; end\ny = x + by;\nend",
    "zeroed": "function x = zeroed(x)\nx(1) = 0.5;\nend",
    "ranked": "function x = ranked(x)\nx = x * size(x, 1);\nend",
    "applied": "function y = applied(f, x)\ny = f(x) - f(x / 2);\nend",
    "total": "function y = total(y, varargin)\nfor k = 1:nargin - 1, y += varargin{k}; end\nend",
    "least": "function [a, b] = least(x)\nif nargout < 2, a = sum(x); else, a = x(1); b = x(end); end\nend",
    "scored": "function [a, b] = scored(x)\na = x * x';\nif nargout > 1, b = 2 * x; end\nend",
}


def _choices(text):
    return [choice for line in text.strip().splitlines() for choice in line.strip().split(" | ")]


EXPRESSIONS = {sort: _choices(text) for sort, text in _EXPRESSIONS.items()}
STATEMENTS = _choices(_STATEMENTS)
COMPOUNDS = _choices(_COMPOUNDS)
