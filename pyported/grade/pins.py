"""Pin a Gradescope bundle's libraries to the versions with which it was packed."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

_OLDEST_PYTHON = 11  # the minor version that setup.sh ensures
_CONTAINER = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}


def pinned_requirements(own: Sequence[str]) -> list[str]:
    """The lines of a requirements file: ours, the assignment's ``own``, and pins for them all.

    pyported itself is left out, as students' code can read what is installed.
    """
    waiting = list(_needs("pyported", extras=[]))
    lines = list(map(str, waiting))
    for line in own:
        with suppress(InvalidRequirement):  # a comment or an option, which pip will read
            requirement = Requirement(line.partition(" #")[0].strip())
            if canonicalize_name(requirement.name) == "pyported":
                waiting += _needs("pyported", list(requirement.extras))
                lines += map(str, _needs("pyported", list(requirement.extras)))
                continue
            waiting.append(requirement)
        lines.append(line)
    names, seen, unpinned = set(), set(), set()
    for requirement in waiting:
        name = canonicalize_name(requirement.name)
        with suppress(metadata.PackageNotFoundError):
            version = metadata.version(name)
            if requirement.url or not requirement.specifier.contains(version, prereleases=True):
                unpinned.add(name)  # the assignment asks for another version
            elif name != "pyported" and requirement not in seen:
                seen.add(requirement)
                names.add(name)
                waiting += _needs(name, list(requirement.extras))
    return [*dict.fromkeys(lines), *(pin for n in sorted(names - unpinned) for pin in _pins(n))]


def _needs(name: str, extras: Sequence[str]) -> Iterator[Requirement]:
    for requirement in map(Requirement, metadata.requires(name) or ()):
        marker, requirement.marker = requirement.marker, None
        if not marker or any(marker.evaluate(_CONTAINER | {"extra": e}) for e in ("", *extras)):
            yield requirement


def _pins(name: str) -> list[str]:
    """The exact version or, in a container whose Python is too old for it, the last one before."""
    version = Version(metadata.version(name)).public
    pythons = SpecifierSet(",".join(metadata.metadata(name).get_all("Requires-Python", [])))
    minors = range(_OLDEST_PYTHON, sys.version_info.minor)
    too_old = [minor for minor in minors if f"3.{minor}" not in pythons]
    if not too_old:
        return [f"{name}=={version}"]
    return [
        f'{name}=={version}; python_version > "3.{too_old[-1]}"',
        f'{name}<={version}; python_version <= "3.{too_old[-1]}"',
    ]
