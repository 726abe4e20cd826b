from hypothesis import given
from hypothesis import strategies as st
from markupsafe import Markup

from pyported.report.code import coloured_lines


@given(st.text("a1 \n'\"%{}#<&.\\", max_size=30), st.sampled_from(["octave", "python", ""]))
def test_colouring_keeps_every_line_and_every_character(text, language):
    lines = coloured_lines(text, language)
    bare = [
        Markup(f"|{line.replace(' ', '~')}|".replace("<i~", "<i ")).striptags() for line in lines
    ]
    assert bare == [f"|{line}|" for line in text.replace(" ", "~").split("\n")]


def test_a_transpose_starts_no_string():
    assert coloured_lines("y = a' * b'; % 'c'", "octave")[0].count("<i") == 1


def test_a_comment_or_a_string_is_coloured_on_all_its_lines():
    _, inside, _, after = coloured_lines("%{\nif\n%}\nif", "octave")
    assert (inside, after) == ('<i class="comment">if</i>', '<i class="keyword">if</i>')
    _, inside, _, after = coloured_lines("s = '''\nif\n''' # '''\nif", "python")
    assert (inside, after) == ('<i class="string">if</i>', '<i class="keyword">if</i>')
