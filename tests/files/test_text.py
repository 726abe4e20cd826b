import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyported.files.text import decode_text, printable
from pyported.syntax import parse


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        ("求这一列的标准偏差", "gbk"),
        ("Añadir la regularización", "latin-1"),
        ("средняя ошибка", "cp1251"),
        ("θ − 1", "utf-8"),
        ("θ", "utf-8-sig"),
        ("θ", "utf-16"),
    ],
)
def test_comments_survive_their_encoding(comment, encoding):
    text = decode_text(f"x = a\\b; %{comment}\r\n".encode(encoding))
    assert parse(text).body[1].text == comment


@pytest.mark.parametrize(
    "text",
    [
        "% Größe ÄÖ",
        "disp('°±')",
        "unit = 'µm';",
        "% função",
        "function y = f(x)\n% Größe ÄÖ\ny = x;\ndisp('°±')\nend\n",
    ],
)
def test_western_text_is_not_taken_for_chinese(text):
    assert decode_text(text.encode("cp1252")) == text


def test_line_endings():
    assert decode_text(b"a\r\nb\rc\n") == "a\nb\nc\n"
    assert decode_text(b"a\r\nb\r", keep_line_endings=True) == "a\r\nb\r"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff")), st.binary())
def test_utf8_is_never_guessed_at_and_no_bytes_are_refused(text, data):
    assert decode_text(text.encode()) == text
    assert "\r" not in decode_text(data)


def test_printable_keeps_letters_and_drops_what_moves_a_terminal():
    assert printable("θ\x1b[2J\n\u202e\t.") == "θ [2J   ."
    assert printable("a\tb\0", keep_tabs=True) == "a\tb "
