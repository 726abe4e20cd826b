"""Octave's packages, which stand in for MATLAB's toolboxes: find them, and load them on need.

MATLAB code has no ``pkg load``, so the need is read from a program's text. A package is loaded only
in the process of a program that needs it.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from pyported.runners.current_folder import START
from pyported.runners.installation import Octave, install_command
from pyported.runners.matlab import library
from pyported.runners.model import UNDEFINED, Job, Program
from pyported.runners.plotting import GRAPHICS
from pyported.syntax.calls import loaded_packages, outside_calls, possible_calls
from pyported.syntax.octave import words_in
from pyported.values import Handle
from pyported.values.text import octave_literal

# Others need a `pkg load`, since some replace many of Octave's own functions.
LOADED_ON_NEED = ("signal", "statistics", "control", "image", "optim")

# Octave's error for an undefined function names its package, but not for these.
_UNKNOWN_TO_OCTAVE = {
    "control": "acker arx augw dlqe h2syn hinfsyn iddata isctrb isobsv lqe mixsyn n4sid ncfsyn",
    "image": """bwareafilt bwfill bwpropfilt colorangle getrangefromclass immse imsmooth imtranslate
        integralImage integralImage3 lab2rgb lab2single lab2xyz ntsc2rgb otsuthresh psnr rgb2lab
        rgb2ntsc rgb2xyz xyz2lab xyz2rgb""",
    "optim": "bfgsmin leasqr nonlin_curvefit nonlin_min nonlin_residmin numgradient numhessian",
    "signal": "boxcar cohere csd dst dwt idst remez specgram tfe wconv wkeep wrev",
    "statistics": "bvncdf chi2test confusionchart fitgmdist fstat",
}
_NAMED_IN_ERROR = re.compile(r"belongs to the (\w+) package|package (\w+) is not installed")
_AUTOLOAD = re.compile(r"""autoload *\( *["'](\w+)""")


@dataclass(frozen=True)
class OctavePackage:
    name: str
    version: str
    folder: Path
    functions: frozenset[str]  # empty unless it is loaded on need


@cache
def _installed_in(prefix: Path) -> dict[str, OctavePackage]:
    packages = {}
    for marker in sorted(prefix.glob("share/octave/packages/*-*/packinfo")):
        folder = marker.parent
        name, _, version = folder.name.rpartition("-")
        functions = _functions(prefix, folder) if name in LOADED_ON_NEED else ()
        packages[name] = OctavePackage(name, version, folder, frozenset(functions))
    return packages


def installed_packages(octave: Octave) -> dict[str, OctavePackage]:
    """By name, the packages that are installed for all users. The sandbox sees no others."""
    return _installed_in(octave.prefix)


def _functions(prefix: Path, folder: Path) -> Iterator[str]:
    """The functions and classes that loading the package adds, and not those that it replaces."""
    compiled = [prefix / "lib", prefix / "lib64", *prefix.glob("lib/*-linux-*")]
    for top in (folder, *(lib / "octave/packages" / folder.name for lib in compiled)):
        for place, folders, files in os.walk(top):
            yield from (name[1:] for name in folders if name.startswith("@"))
            yield from (name.partition(".")[0] for name in files if name.endswith((".m", ".oct")))
            if "PKG_ADD" in files:
                yield from _AUTOLOAD.findall(Path(place, "PKG_ADD").read_text("utf-8", "replace"))
            skipped = ("@", "+", "private", "shadow", "demos", "doc")
            folders[:] = [name for name in folders if not name.startswith(skipped)]


def how_to_install(*names: str) -> str:
    """A sentence that says how to get these packages."""
    packages = " ".join(f"octave-{name}" for name in names)
    return (
        f"Install with `{install_command(packages)}` for the system's Octave, "
        f"or with `pkg install -global -forge {' '.join(names)}` in another."
    )


def package_named_in(message: str) -> str:
    """The package that Octave's error is about, or that has the function that it lacks."""
    message = " ".join(message.split())
    if named := _NAMED_IN_ERROR.search(message):
        return named[1] or named[2]
    undefined = UNDEFINED.match(message)
    name = undefined[1] if undefined else ""
    return next((home for home, names in _UNKNOWN_TO_OCTAVE.items() if name in names.split()), "")


def package_advice(message: str, line: str) -> str:
    """What to do about an error on this line, if a package would mend it. Otherwise empty."""
    message = " ".join(message.split())
    undefined = UNDEFINED.match(message)
    name = undefined[1] if undefined else ""
    package = package_named_in(message)
    is_unset_variable = name in words_in(line) and name not in possible_calls(line)
    if not package or is_unset_variable:
        return ""
    needs = f"{name or 'This'} needs Octave's {package} package"
    if "not yet been implemented" in message:
        return f"{needs}, but the installed version lacks it."
    if "installed but not loaded" in message:
        return f"{needs}, which is installed, but was not loaded. Add `pkg load {package}`."
    return f"{needs}, which is not installed here. {how_to_install(package)}"


def with_packages(program: Program, job: Job, octave: Octave) -> Program:
    """The program, made to load the installed packages that it or the job's handles call."""
    installed = installed_packages(octave)
    if not installed:
        return program
    sources = {path: data for path, data in program.files.items() if path.endswith(".m")}
    own = {path.rpartition("/")[2].removesuffix(".m") for path in sources}
    handles = (arg for call in job.calls for arg in call.args if isinstance(arg, Handle))
    texts = {*sources.values(), *(handle.octave.encode() for handle in handles)}
    needed = {
        package
        for text in texts
        for package, function in _needs(text, octave.prefix)
        if function not in own
    }
    if not needed:
        return program
    names = ", ".join(map(octave_literal, sorted(needed)))
    start = f"__pyported_packages__ ({names});\n".encode() + program.files.get(START, b"")
    return replace(program, files={**program.files, START: start}, usual_names=False)


@cache
def _providers(prefix: Path) -> dict[str, str]:
    """The package of each function, but for those that the sandbox supplies itself."""
    supplied = GRAPHICS | library.function_names()
    return {
        function: package.name
        for package in _installed_in(prefix).values()
        for function in package.functions - supplied
    }


@lru_cache(maxsize=1024)
def _needs(data: bytes, prefix: Path) -> frozenset[tuple[str, str]]:
    """Each package that this code needs, with the function that it calls or else ``"pkg"``."""
    text, providers = data.decode(errors="replace"), _providers(prefix)
    needs = set()
    if not providers.keys().isdisjoint(possible_calls(text)):
        needs |= {(providers[name], name) for name in providers.keys() & outside_calls(text)}
    if "pkg" in text:  # left to the code, this would put the package in front of its own files
        needs |= {(name, "pkg") for name in _installed_in(prefix).keys() & loaded_packages(text)}
    return frozenset(needs)
