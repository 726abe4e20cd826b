"""Ordinary code of a course, migrated with no driver of ours."""

import pytest

from pyported.migrate.pipeline import MigrationSettings
from pyported.migrate.project import migrate_source
from tests.migrate.folders import migrate, write

FILES = {
    "typed.m": "f = input('Enter the function: ');\ny = f(2);\n",
    "corner.m": "function t = corner(a, b, c)\nt = acosd((a^2 + b^2 - c^2) / (2 * a * b));\n",
    "pages.m": "A = [];\nfor k = 1:2\n  A(:, :, k) = k * eye(2);\nend\n",
    "doubled.m": "w = 1;\nwhile w < Inf\n  largest = w;\n  w = 2 * w;\nend\n",
    "noisy.m": "function y = noisy(x)\ny = x + rand(size(x)) + randi(6);\n",
    "shown.m": "function shown()\n[least, place] = min([4 2 7])\n",
    "loop.m": "G = tf(1, [1 2]);\nT = feedback(3 * G, 1)\n",
    "sweep.m": """function x = sweep(A, b, x0)
T = inv(A) * triu(A, 1);
x = T * x0 + inv(A) * b;
""",
}


@pytest.fixture(scope="module")
def items(runner, tmp_path_factory):
    return migrate(runner, tmp_path_factory.mktemp("habits"), FILES)


@pytest.mark.parametrize("file", FILES)
def test_it_is_verified(items, file):
    verdict = items[file.removesuffix(".m")].verdict
    assert verdict.status == "verified", verdict


def test_a_linear_system_is_guessed_with_vectors(items):
    assert "b: Column, x0: Column" in items["sweep"].python


def test_one_file_brings_the_function_that_its_driver_passes(runner, tmp_path):
    files = {
        "middle.m": "function r = middle(f, a, b)\nr = f((a + b) / 2);\n",
        "curve.m": "function y = curve(x)\ny = x^2;\n",
        "other.m": "function y = other(x)\ny = x + 1;\n",
        "main.m": "g = @curve;\nq = middle(g, 0, other(2))\n",
    }
    source = write(tmp_path / "course", files) / "middle.m"
    done = migrate_source(runner, source, tmp_path / "out", MigrationSettings(), print)
    statuses = {file.name: file.status for file in done.files}
    assert statuses == {"curve": "verified", "middle": "verified"}
