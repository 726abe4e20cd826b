import subprocess
import sys

import lark
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pyported.syntax import ParseError, parse, parse_expression, parser, tree
from pyported.syntax.lexer import KEYWORDS, OPERATORS
from pyported.syntax.unparse import unparse

EVERY_STATEMENT = """\
% Help.
function [a, b] = first(x, ~, n = 3)  % header
  global g h = 2;
  persistent count;

  if x > 0
    a = [1, -2; 3, x'];  % trailing
  elseif x < 0
    [a, ~] = max(x(end, :));
  else
    hold on
  end
  switch x
  case {1, 'it''s'}
    b.c.(name){2} += 1;
  otherwise
    return;
  end
  for k = 1:2:n
    continue;
  end
  while (line = next())
    break;
  end
  do
    f = @(t) t .^ 2
  until done
%{
a block
%}
  try
    g = @sin;
  catch problem
    disp("tab\\t");
  end
  unwind_protect
    a = b = 1;
  unwind_protect_cleanup
    x(i++);
  end_unwind_protect
end
"""


def test_the_grammar_has_no_conflicts():
    lark.Lark(parser.GRAMMAR, parser="lalr", lexer=parser.ReadyTokens, strict=True)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_every_statement_survives_a_round_trip(newline):
    assert unparse(parse(EVERY_STATEMENT.replace("\n", newline))) == EVERY_STATEMENT


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("x = [a -b, c - d, e -  f]", "x = [a, (-b), (c-d), (e-f)]"),
        ("x = [a' b' 'c']", "x = [(a'), (b'), ('c')]"),
        ("x = [f (1) g(1 -2)]", "x = [f, 1, g((1) - 2)]"),
        ("x = {c {1} d{1 -2}}", "x = {c, {1}, d{1-2}}"),
        ("x = {@(t) t -1, 2}", "x = {(@(t) (t-1)), 2}"),
        ("x = [1, 2, % one\n % two\n 3 ...\n 4;\n]", "x = [1, 2; 3, 4] % one\n% two"),
        ("x = f(1,\n 2)", "x = f(1, 2)"),
        ("x = 1./y + 2.^y + 3.'", "x = (1 ./ y) + (2 .^ y) + (3).'"),
        ("x = a ~= b ** ~c .+ d", "x = a != b ^ !c + d"),
        ("x = s.end + s.if(end)", "x = (s.end) + ((s.if)(end))"),
        ("[a b] = f()", "[a, b] = f()"),
        ("i++; --j;", "i += 1; j -= 1;"),
        ("if (a) b = 1 end", "if a\nb = 1\nendif"),
        ("if a b = 1; else c, end", "if a\nb = 1;\nelse\nc\nend"),
        ("if (a) hold on; end", "if a\nhold on;\nend"),
        ("for (k = 1:3) ++n; end", "for k = 1:3\nn += 1;\nendfor"),
        (
            "function y = f(x)\ny = x;\nfunction g\n",
            "function y = f(x) y = x; end, function g() end",
        ),
        ("function [] = f\nend", "function f()\nendfunction"),
        ("x = 1 + \\\n 2", "x = 1 + 2"),
        ("x = 1; # note", "x = 1; % note"),
    ],
)
def test_spellings_that_mean_the_same(text, same):
    assert parse(text) == parse(same)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("close all;", ("all",)),
        ("addpath ../lib/ % why", ("../lib/",)),
        ("print -dpng 'my plot.png'", ("-dpng", "my plot.png")),
        ("warning off ...\n all, x", ("off", "all")),
        ("disp f(1, 2)", ("f(1, 2)",)),
    ],
)
def test_commands(text, words):
    assert parse(text).body[0].words == words


@pytest.mark.parametrize("text", ["a - 1", "a = 1", "a (1)", "a == 1", "pi -1", "a ...\n+ 1"])
def test_what_only_looks_like_a_command(text):
    assert not isinstance(parse(text).body[0], tree.Command)


def test_catch_names_its_error_only_on_its_own_line():
    named, plain = parse("try, a; catch e, b; end\ntry, a; catch\n e\nend").body
    assert (named.error_name, plain.error_name) == ("e", None)
    assert plain.handler[0].value == tree.Name("e")


def test_values_of_literals():
    numbers = parse_expression("[1_000 1d2 .5e-1 2i 0x1F 0b11]").rows[0]
    assert [number.value for number in numbers] == [1000, 100, 0.05, 2j, 31, 3]
    assert parse_expression(r'"a\n\101\x42""\q"').value == 'a\nAB"q'
    assert parse_expression(r"'a\n'''").value == "a\\n'"


def test_nodes_know_their_source_and_line():
    text = "%{\nx\n%}\ny = (a + b) * ...\n  (c);\nif y\n  z = 'q';\nend\n"
    places = {(text[n.span.start : n.span.end], n.line) for n in tree.walk(parse(text))}
    assert places >= {
        ("(a + b) * ...\n  (c)", 4),
        ("a + b", 4),
        ("c", 5),
        ("z = 'q';", 7),
        ("if y\n  z = 'q';\nend", 6),
    }


def test_map_children_rebuilds_a_tree():
    def renamed(node):
        return tree.Name("b") if node == tree.Name("a") else tree.map_children(node, renamed)

    assert renamed(parse("x = [a, f(a)];")) == parse("x = [b, f(b)];")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1;\ny = (2 + ;\n", "line 2: this '(' is never closed"),
        ("x = 1;\ny = 2 +\n", "line 2: syntax error at the end of the line"),
        ("x = 1 2", "line 1: syntax error at '2'"),
        ("for k = 1:3\n\nendif", "line 3: 'endif' cannot close the 'for' of line 1"),
        ("x = 1;\nif x\n", "line 2: this 'if' is never closed"),
        ("end", "line 1: this 'end' closes nothing"),
        ("x = 'abc\n", "line 1: a string is never closed"),
        ("\nx = a − b", "line 2: the character '−' cannot be used in code"),
        ("a + b = 1", "line 1: what is left of '=' cannot be assigned to"),
        ("x = [~, 1]", "line 1: a lone '~' belongs left of '='"),
        ("for k\nend", "line 1: 'for' needs a variable, '=' and its values"),
        ("classdef A\nend", "line 1: classdef files are not supported"),
    ],
)
def test_errors_name_the_file_line_and_cause(text, message):
    with pytest.raises(ParseError) as raised:
        parse(text, "f.m")
    assert str(raised.value) == f"f.m, {message}"


@pytest.mark.parametrize(
    "nested",
    [
        lambda n: "x = " + "[" * n + "]" * n,
        lambda n: "x = 1" + " + 1" * n,
        lambda n: "x = " + "@() " * n + "1",
        lambda n: "try\n" * n + "end\n" * n,
    ],
)
def test_the_nesting_limit_leaves_room_to_recurse(nested):
    deepest = parse(nested(parser.MAX_DEPTH - 4))
    assert parse(unparse(deepest)) == deepest
    with pytest.raises(ParseError, match="nested more than 120 deep"):
        parse(nested(3000))


PIECES = [*KEYWORDS, *OPERATORS, *'ab1 \n\r"%#\0é', "...", "%{\n", "\n%}", " ", " ", "1e"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_tree_or_a_parse_error(text):
    try:
        parsed = parse(text)
    except ParseError as error:
        assert 1 <= error.line <= len(text.splitlines()) + 1
    else:
        assume(text.count("{") < 2)  # a comment left open twice over gains an end each time
        assert unparse(parse(unparse(parsed))).split() == unparse(parsed).split()


def test_modernising_does_not_load_lark():
    code = "import sys, pyported.syntax.modernise; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_matlabs_syntax_is_written_back_so_that_it_means_the_same():
    text = """function y = f(a, options)
      arguments
        a (1,:) double {mustBeFinite mustBeInRange(a, 0, 1)}
        options.Name = "a\\"
      end
      arguments = g(a--1, Name=["x" "y"]);
      % dialect: matlab"""
    file = parse(text)
    assert (file.dialect, len(file.functions[0].arguments[0].rules)) == ("matlab", 2)
    assert unparse(file).splitlines()[1:] == [
        "  arguments",
        "    a (1, :) double {mustBeFinite, mustBeInRange(a, 0, 1)}",
        "    options.Name = __string__('a\\')",
        "  end",
        "  arguments = g(a - -1, 'Name', [__string__('x'), __string__('y')]);",
        "end",
        "% dialect: matlab",
    ]
