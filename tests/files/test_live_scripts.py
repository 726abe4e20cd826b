import io
import zipfile

import pytest

from pyported.files.live_scripts import mlx_code, without_live_markup


@pytest.mark.parametrize(
    ("xml", "method", "message"),
    [
        ('<?xml version="1.0" encoding="none"?><a/>', zipfile.ZIP_DEFLATED, "is damaged"),
        ("<a/>", zipfile.ZIP_BZIP2, "other than deflate"),
    ],
)
def test_an_unreadable_live_script_says_why(xml, method, message):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.writestr("matlab/document.xml", xml)
    with pytest.raises(ValueError, match=message):
        mlx_code(packed.getvalue())


def test_the_appendix_goes_with_the_empty_lines_before_it():
    gap = "\n" * 200_000
    text = f"%[text] Prose\nx = 1;{gap}y = 2;\n\n%[appendix]{{}}\nz"
    assert without_live_markup(text) == f"x = 1;{gap}y = 2;\n"
