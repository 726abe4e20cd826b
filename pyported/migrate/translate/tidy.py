"""Format generated modules and leave ruff nothing to report."""

import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ruff import find_ruff_bin  # type: ignore[import-untyped]

from pyported.migrate.translate.emit.python.naming import HELPERS

# The original's names and unused variables are kept, so what is left after the fixes is waived in
# place. An undefined name is a real fault, and is never waived.
_WAIVE = ("check", "--add-noqa", "--extend-select", "E4,E7,F", "--ignore", "F821")


def tidy(modules: Mapping[str, str], keep_imports: bool = False) -> dict[str, str]:
    """Each module's text, formatted and with its imports sorted. Unused ones go, unless kept."""
    fixes = "I,F541,E731" if keep_imports else "I,F541,E731,F401"
    steps = ("check", "--fix", "--unsafe-fixes", "--select", fixes), ("format",), _WAIVE
    with tempfile.TemporaryDirectory() as scratch:
        paths = {name: Path(scratch, f"{name}.py") for name in modules}
        Path(scratch, f"{HELPERS}.py").touch()  # so that its import is sorted with the folder's own
        for name, path in paths.items():
            path.write_text(modules[name], encoding="utf-8")
        for step in steps:
            command = [find_ruff_bin(), *step, "--isolated", "--no-cache", "--quiet", "."]
            # A module that ruff cannot read stays as it is, and fails when it is run.
            subprocess.run(command, cwd=scratch, capture_output=True, check=False)
        return {name: path.read_text(encoding="utf-8") for name, path in paths.items()}
