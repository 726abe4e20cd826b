"""Build the zip that Gradescope makes an autograder from."""

import io
import json
import os
import secrets
import zipfile
from pathlib import Path

from pyported.assignments import Assignment, draw_cases
from pyported.errors import AssignmentError, InputError, SetupError
from pyported.files.text import decode_text
from pyported.files.whole_file import write_whole
from pyported.grade.pins import pinned_requirements
from pyported.grade.sources import PACKAGE, assignment_files, is_ours, named_paths, package_files
from pyported.runners import find_octave
from pyported.runners.octave_packages import installed_packages

FORMAT = 1
SCRIPTS = ("setup.sh", "run_autograder")
_SEED_BITS = 48


def build_bundle(
    assignment: Assignment, output_path: Path, *, seed: int | None = None, strict: bool = False
) -> Path:
    """Write a zip of pyported and the assignment. Raises InputError if ``output_path`` exists.

    Without a ``seed`` the bundle gets a random one, which students cannot know.
    """
    place, files = _assignment(assignment, output_path)
    seed = secrets.randbits(_SEED_BITS) if seed is None else seed
    for function in assignment.functions:
        for part in function.parts:
            draw_cases(function, part, seed)  # an unfinished draft fails here, not on a student
    config: dict[str, object] = {
        "format": FORMAT,
        "assignment": place,
        "seed": seed,
        "strict": strict,
    }
    if assignment.course:  # which an older assignment.py does not name
        config["course"] = vars(assignment.course)
    own = assignment.folder / "requirements.txt"
    lines = decode_text(own.read_bytes()).splitlines() if own.is_file() else []
    requirements = pinned_requirements(lines)
    files |= {f"lib/{name}": data for name, data in package_files().items()}
    files |= {name: (Path(__file__).with_name("bundle") / name).read_bytes() for name in SCRIPTS}
    files |= {
        "config.json": json.dumps(config, indent=2).encode(),
        "octave-packages.txt": _octave_packages().encode(),
        "requirements.txt": "\n".join([*requirements, ""]).encode(),
    }
    path = Path(output_path)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        write_whole(path, _zip(files))
    except FileExistsError:
        raise InputError(f"{path} already exists: move it away, or choose another name") from None
    return path


def _octave_packages() -> str:
    """A line with the name and version of each package that grading here could use."""
    try:
        packages = installed_packages(find_octave()).values()
    except SetupError:  # an assignment in Python needs no Octave
        return ""
    return "".join(f"{package.name} {package.version}\n" for package in packages)


def _assignment(assignment: Assignment, output_path: Path) -> tuple[str, dict[str, bytes]]:
    """The assignment's folder in the bundle, and its files, laid out so that its paths hold."""
    if is_ours(assignment.folder):
        return f"lib/pyported/{assignment.folder.relative_to(PACKAGE).as_posix()}", {}
    for path in named_paths(assignment):
        if path.is_absolute():
            raise AssignmentError(
                f"{assignment.name} names {path}, which Gradescope will not have: "
                "give the path relative to the assignment's folder"
            )
    folder = assignment.folder.resolve()
    files = {
        Path(os.path.normpath(folder / name)): data
        for name, data in assignment_files(assignment, [Path(output_path)]).items()
    }
    root = os.path.commonpath([folder, *files])

    def moved(path: Path) -> str:
        return ("assignment" / path.relative_to(root)).as_posix()

    return moved(folder), {moved(path): data for path, data in files.items()}


def _zip(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the mode counts wherever this is built
            member.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            contents = data.replace(b"\r\n", b"\n") if name in SCRIPTS else data
            archive.writestr(member, contents, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
