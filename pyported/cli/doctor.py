import importlib.util
import sys
from collections.abc import Callable

import click

from pyported.assignments import OCTAVE_REF
from pyported.cli import options
from pyported.errors import PyportedError, SetupError
from pyported.runners import Language, Runner, find_octave
from pyported.runners.leaks import readable_copies
from pyported.runners.octave_packages import LOADED_ON_NEED, how_to_install, installed_packages
from pyported.runners.sandbox import PACKAGE, SandboxKind
from pyported.version import VERSION

_KINDS = {
    SandboxKind.BUBBLEWRAP: "bubblewrap",
    SandboxKind.OLDER_BUBBLEWRAP: "an older bubblewrap",
    SandboxKind.LANDLOCK: "Landlock",
}


@click.command("doctor")
@options.octave_option
@options.json_option
def command(octave: str | None, as_json: bool) -> None:
    """Say what this machine has, and how to get what is missing.

    Exits with 1 if Octave or the sandbox does not work.
    """
    findings = {"Octave": _finding(lambda: _octave(octave))}
    languages: list[Language] = ["python", "octave"] if findings["Octave"]["ok"] else ["python"]
    findings["Sandbox"] = _finding(lambda: _sandbox(octave, languages))
    ready = all(finding["ok"] for finding in findings.values())
    if findings["Octave"]["ok"]:
        findings["Toolboxes"] = _finding(lambda: _packages(octave))
    findings["SVM extra"] = _finding(_svm_extra)
    if as_json:
        options.print_json(findings)
    else:
        click.echo(f"pyported {VERSION}, Python {sys.version.split()[0]}")
        for name, finding in findings.items():
            word, colour = ("ok", "green") if finding["ok"] else ("missing", "red")
            click.echo(f"{name:10} {click.style(f'{word:8}', fg=colour)} {finding['message']}")
    sys.exit(not ready)


def _finding(probe: Callable[[], str]) -> dict[str, object]:
    try:
        return {"ok": True, "message": probe()}
    except PyportedError as error:
        return {"ok": False, "message": str(error)}


def _octave(path: str | None) -> str:
    with Runner(path, trusted=True) as runner:
        return f"{runner.version('octave')} at {find_octave(path).executable}"


def _sandbox(octave: str | None, languages: list[Language]) -> str:
    answers = [*PACKAGE.glob("ports/*.py"), *PACKAGE.glob("course/*/*.py")]
    answers += OCTAVE_REF.rglob("*.m")
    with Runner(octave) as runner:
        for language in languages:
            if copies := readable_copies(runner, language, answers):
                raise SetupError(
                    f"students' code can read a copy of the answers: remove {copies[0]}"
                    + (f" and {len(copies) - 1} more" if len(copies) > 1 else "")
                )
        kind = _KINDS[runner.sandbox_kind(languages[0])]
    names = " and ".join(map(str.title, languages))
    return f"{kind} runs {names}, and no copy of the answers can be read there"


def _packages(octave: str | None) -> str:
    installed = installed_packages(find_octave(octave))
    if missing := [name for name in LOADED_ON_NEED if name not in installed]:
        raise SetupError(
            f"answers that need Octave's packages ({', '.join(missing)}) are held. "
            + how_to_install(*missing)
        )
    return ", ".join(f"{package.name} {package.version}" for package in installed.values())


def _svm_extra() -> str:
    if importlib.util.find_spec("sklearn") is None:
        raise SetupError(
            'only svmTrain and porterStemmer need it: pip install ".[svm]" in the clone'
        )
    return "installed"
