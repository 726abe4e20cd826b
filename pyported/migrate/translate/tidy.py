"""Format generated modules."""

import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from pyported.migrate import HELPERS
from pyported.migrate.translate.line_breaks import after_formatting


def tidy(modules: Mapping[str, str], keep_imports: bool = False) -> dict[str, str]:
    """Each module's text, formatted and with its imports sorted. Unused ones go, unless kept."""
    fixes = "I,F541,E731" if keep_imports else "I,F541,E731,F401"
    # The rows of a matrix end in commas, which must not put its every number on a line next time.
    formatting = "format", "--config", "format.skip-magic-trailing-comma = true"
    steps = ("check", "--fix", "--unsafe-fixes", "--select", fixes), formatting
    with tempfile.TemporaryDirectory() as scratch:
        paths = {name: Path(scratch, f"{name}.py") for name in modules}
        Path(scratch, f"{HELPERS}.py").touch()  # so that its import is sorted with the folder's own
        for name, path in paths.items():
            path.write_text(modules[name], encoding="utf-8")
        for step in steps:
            command = [find_ruff_bin(), *step, "--isolated", "--no-cache", "--quiet", "."]
            # A module that ruff cannot read stays as it is, and fails when it is run.
            subprocess.run(command, cwd=scratch, capture_output=True, check=False)
        return {name: after_formatting(path.read_text("utf-8")) for name, path in paths.items()}
