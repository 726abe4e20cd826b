"""Make the Python assignment of a folder that ``migrate`` wrote."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pyported.assignments import Assignment
from pyported.assignments.loading import FILE_NAME, load_assignment
from pyported.assignments.solutions import helper_files
from pyported.authoring.draft import DraftRequest, draft_assignment
from pyported.authoring.starters import PYTHON_STARTER
from pyported.errors import InputError
from pyported.files.notebooks import source_text
from pyported.files.output_folder import write_folder
from pyported.files.own_files import read_file, walk
from pyported.migrate import HELPERS
from pyported.migrate.output.manifest import ListedModule, Manifest, digest_of, read_manifest
from pyported.runners import Runner

_SOLUTIONS, _HELPERS = "python-solutions", "python-helpers"
_DEEPEST = 10  # of the folders inside an assignment
_ADDITION = """
# The translations give the Python handout its starter and its helpers. Grading is unchanged.
from dataclasses import replace  # noqa: E402

assignment = replace(
    assignment,
    solutions={solutions},
    helpers={helpers},
)
"""
_IMPORTED = re.compile(r"^from (\w+) import ", re.MULTILINE)
_RUN = re.compile(r'runpy\.run_module\(\s*"(\w+)"')
_RUN_FOR_NO_VARIABLE = re.compile(rf"^ *{_RUN.pattern}", re.MULTILINE)
_TO_GRADE_A_SCRIPT = (
    "To grade a script, run `pyported init` on the originals with --problem, and migrate with -a."
)


def write_python_assignment(runner: Runner, folder: Path, output: Path) -> list[str]:
    """Write the assignment to ``output``, and give the notes that its author should read.

    With ``-a`` it is a copy of that assignment, and otherwise a draft from the migrated scripts.
    Raises InputError if a module that it needs is not fit to be a solution.
    """
    manifest = read_manifest(folder)
    modules = {Path(module.path).stem: module for module in manifest.modules}
    if manifest.assignment:
        original = load_assignment(folder / manifest.assignment)
        graded = {function.name for function in original.functions}
        given = {Path(name).stem for name in helper_files(original)} - graded
        names = [stem for stem, module in modules.items() if module.name in graded | given]
        texts = _texts(folder, modules, names)
        files = _copied(original, output, texts | _helpers(folder), graded, given | {HELPERS})
        write_folder(output, files, journal="drafted")
        notes = []
    else:
        drivers = _drivers(folder, modules)
        texts = _texts(folder, modules, drivers)
        _refuse_script_problems(folder, texts, drivers)
        notes = _draft(runner, folder, manifest, texts | _helpers(folder), output)
        if left := [m.path for stem, m in modules.items() if m.is_script and stem not in texts]:
            notes.append(f"Left out, as scripts: {', '.join(left)}. {_TO_GRADE_A_SCRIPT}")
    unchecked = [modules[stem].path for stem in texts if modules[stem].status != "verified"]
    return notes + [f"{path} is not verified: see the migration's report." for path in unchecked]


def _code(folder: Path, module: ListedModule) -> str:
    return source_text(module.path, read_file(folder / module.path))


def _helpers(folder: Path) -> dict[str, str]:
    """The code of the module that the translations share, if they need one."""
    path = folder / f"{HELPERS}.py"
    return {HELPERS: source_text(path.name, read_file(path))} if path.is_file() else {}


def _drivers(folder: Path, modules: Mapping[str, ListedModule]) -> list[str]:
    functions = {stem for stem, module in modules.items() if not module.is_script}
    scripts = (stem for stem, module in modules.items() if module.is_script)
    found = [s for s in scripts if functions & {*_IMPORTED.findall(_code(folder, modules[s]))}]
    if not found:
        raise InputError(
            f"{folder} has no script that calls its functions: migrate it with -a or with --script"
        )
    return found


def _refuse_script_problems(folder: Path, texts: Mapping[str, str], drivers: Sequence[str]) -> None:
    """A script that is run for its own sake may be a problem, whose variables nothing names."""
    for driver in drivers:
        for script in _RUN_FOR_NO_VARIABLE.findall(texts[driver]):
            if script not in drivers:
                raise InputError(
                    f"{folder / driver}.py runs the script {script}, and pack cannot tell what of "
                    f"it to grade. {_TO_GRADE_A_SCRIPT} Or else take that line out of the "
                    "original, and migrate again."
                )


def _texts(
    folder: Path, modules: Mapping[str, ListedModule], names: Iterable[str]
) -> dict[str, str]:
    """The code of these modules and of all that they use, once each is known to be fit."""
    texts, pending = {}, list(names)
    for stem in pending:
        module = modules[stem]
        path = os.path.normpath(folder / module.path)
        if digest_of(Path(path)) != module.digest:
            raise InputError(f"{path} has changed since it was checked: migrate again to check it")
        if module.status in ("differs", "refused"):
            raise InputError(f"{path} is marked {module.status}: mend it, and migrate again")
        texts[stem] = _code(folder, module)
        used = {*_IMPORTED.findall(texts[stem]), *_RUN.findall(texts[stem])}
        pending += sorted(modules.keys() & used - set(pending))
    return texts


def _copied(
    original: Assignment,
    output: Path,
    texts: Mapping[str, str],
    graded: Collection[str],
    given: Collection[str],
) -> dict[str, str | bytes]:
    """The original's files, and the translations beside them."""
    home = original.folder
    if output.resolve().is_relative_to(home):
        raise InputError(f"{output} is inside the assignment itself: migrate into another folder")
    files: dict[str, str | bytes] = {
        path.relative_to(home).as_posix(): read_file(path)
        for path in walk(home, depth=_DEEPEST)
        if path.is_file() and "__pycache__" not in path.parts
    }

    def from_starter(found: re.Match[str]) -> str:
        return f"from {Path(PYTHON_STARTER).stem} import " if found[1] in graded else found[0]

    for stem, text in texts.items():
        if stem in given:
            files[f"{_HELPERS}/{stem}.py"] = _IMPORTED.sub(from_starter, text)
        else:
            files[f"{_SOLUTIONS}/{stem}.py"] = text

    def listed(setting: str, added: str) -> str:
        """A place outside the original's folder is reached from the copy by another path."""
        places = [Path(place) for place in getattr(original, setting)]
        items = [f"*assignment.{setting}"]
        if any(".." in place.parts for place in places):
            ways = (os.path.relpath(home / p, output) if ".." in p.parts else p for p in places)
            items = [repr(str(way)) for way in ways]
        if any(path.startswith(f"{added}/") for path in files):
            items.append(f'"{added}"')
        return f"[{', '.join(items)}]"

    addition = _ADDITION.format(
        solutions=listed("solutions", _SOLUTIONS), helpers=listed("helpers", _HELPERS)
    )
    return files | {FILE_NAME: read_file(home / FILE_NAME).rstrip() + b"\n" + addition.encode()}


def _draft(
    runner: Runner, folder: Path, manifest: Manifest, texts: Mapping[str, str], output: Path
) -> list[str]:
    """As ``init`` would from the modules, with the migrated scripts as its drivers."""
    scripts = {Path(module.path).stem for module in manifest.modules if module.is_script}
    files: dict[str, str | bytes] = {f"{stem}.py": text for stem, text in texts.items()}
    files |= {path: read_file(folder / path) for path in manifest.data}
    with TemporaryDirectory() as scratch:
        write_folder(scratch, files, journal="gathered")
        drivers = [Path(scratch, f"{stem}.py") for stem in texts if stem in scripts]
        draft = draft_assignment(runner, DraftRequest(Path(scratch), output, drivers))
    if left := [f"{f.definition.name}: {f.to_do}" for f in draft.functions if f.to_do]:
        raise InputError(f"complete {output / FILE_NAME}, and then pack {output}. {left[0]}")
    return draft.notes
