"""The report's page, and the alignment of its lines."""

import random

from pyported.migrate.model import FileVerdict, MigratedCourse, MigratedFile, MigratedFolder
from pyported.migrate.output.alignment import aligned
from pyported.migrate.output.report import report_text
from tests.report.browser import low_contrast, open_chromium

OCTAVE = "function s = total(x)\n% Add up.\ns = 0;\nfor k = 1:3\n  s = s + x(k);\nend\ndisp(s)"
PYTHON = '''import numpy as np


def total(x):
    """Add up."""
    s = 0
    for k in range(3):
        s += x[k]
    print(s)
    return s'''


def test_matching_lines_start_the_same_row():
    rows = aligned(OCTAVE.split("\n"), PYTHON.split("\n"))
    starts = [(row.original.start, row.python.start) for row in rows]
    assert starts == [(0, 0), (0, 3), (1, 4), (2, 5), (3, 6), (4, 7), (6, 8)]


def test_a_long_file_stays_aligned_and_keeps_every_line_in_order():
    rng, original, python, places = random.Random(1), [], [], []
    for number in range(500):
        original.append(f"v{number} = {rng.randrange(9)} * x;")
        python += ["assert x.ndim == 1"] * rng.randrange(3)
        places.append((number, len(python)))
        python.append(original[-1].rstrip(";"))
    rows = aligned(original, python)
    assert [line for row in rows for line in row.python] == list(range(len(python)))
    assert {(row.original.start, row.python.start) for row in rows} >= set(places)


def test_the_page_fits_a_phone_and_its_links_lead_somewhere(tmp_path):
    hostile, long = "<script>alert(1)</script>", "a_long_name" * 12
    verdict = FileVerdict("differs", f"`total` {hostile}{long}", input=f"total([{'1 ' * 200}])")
    texts = f"{OCTAVE}\n% {hostile}{long}", "total", PYTHON
    item = MigratedFile(
        "total", False, "total.m", *texts, verdict, (), (), ["AAAA"], (), False, True, source=long
    )
    course = MigratedCourse(long, [MigratedFolder("", [item], {}, {})], {long: hostile}, "7.3")
    (tmp_path / "report.html").write_text(page := report_text(course, "Migration"))
    assert "<script>" not in page and "<code>total</code>" in page
    with open_chromium() as browser:
        size = {"width": 360, "height": 5000, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        browser.get((tmp_path / "report.html").as_uri())
        assert not browser.execute_script(
            "return [...document.querySelectorAll('*')]"
            ".filter((node) => node.getBoundingClientRect().right > 360).length"
        )
        targets = browser.execute_script(
            "return [...document.links].map((link) => document.querySelector(link.hash)?.id)"
        )
        assert set(targets) == {"top", "statuses", "passed-over", "row-1", "file-1", "figures-1"}
        assert not low_contrast(browser)
