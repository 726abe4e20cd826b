"""Find Octave, and say how to install what is missing."""

import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pyported.errors import SetupError

_INSTALLERS = {
    "apt-get": "sudo apt-get install",
    "dnf": "sudo dnf install",
    "pacman": "sudo pacman -S",
    "zypper": "sudo zypper install",
    "apk": "sudo apk add",
}


@dataclass(frozen=True)
class Octave:
    executable: Path
    env: Mapping[str, str]  # what it needs beyond an empty environment

    @cached_property
    def prefix(self) -> Path:
        return self.executable.parent.parent


def install_command(package: str) -> str:
    """The line that installs a package with this system's own package manager."""
    if sys.platform == "win32":
        return f"winget install {'GNU.Octave' if package == 'octave' else package}"
    if sys.platform == "darwin":
        return f"brew install {package}"
    manager = next(filter(shutil.which, _INSTALLERS), "apt-get")
    return f"{_INSTALLERS[manager]} {package}"


def find_octave(path: str | os.PathLike[str] | None = None) -> Octave:
    """The given Octave, else ``OCTAVE_EXECUTABLE``, else the one on the ``PATH``."""
    asked = path or os.environ.get("OCTAVE_EXECUTABLE")
    found = shutil.which(asked) if asked else shutil.which("octave-cli") or shutil.which("octave")
    if not found:
        problem = f"there is no Octave at {asked}" if asked else "Octave was not found"
        raise SetupError(
            f"{problem}. Install it with `{install_command('octave')}`, "
            "or name it with --octave PATH or OCTAVE_EXECUTABLE."
        )
    executable = Path(found).resolve()
    # `octave` is only a launcher, which starts slower and may load the graphical libraries.
    if executable.name.startswith("octave") and "-cli" not in executable.name:
        executable = Path(shutil.which("octave-cli", path=executable.parent) or executable)
    prefix = executable.parent.parent
    if not (prefix / "conda-meta").is_dir():
        return Octave(executable, {})
    # conda's build finds its files only when activated, and its libraries only through /proc.
    libraries = [prefix / "lib", *sorted((prefix / "lib" / "octave").glob("[0-9]*"))]
    return Octave(
        executable,
        {"OCTAVE_HOME": str(prefix), "LD_LIBRARY_PATH": os.pathsep.join(map(str, libraries))},
    )
