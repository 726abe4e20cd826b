"""Read a port's folder. Its code always runs from a copy, so the folder is never changed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pyported.check.python_files import PythonFiles
from pyported.files.tree import CODE, Withheld, read_tree

from .model import RECORDED


def read_port(path: Path, without: str = "") -> tuple[PythonFiles, dict[str, bytes]]:
    """The code in a folder, zip or file, and what a run needs: that code as text, and its data.

    Folders named ``without`` are left out.
    """
    found = read_tree(path).files
    skipped = {RECORDED, without}
    own = {name: data for name, data in found.items() if skipped.isdisjoint(Path(name).parts[:-1])}
    code = PythonFiles(own)
    files = {
        name: data
        for name, data in (code.written_data | own).items()
        if not isinstance(data, Withheld) and not name.lower().endswith(tuple(CODE))
    }
    return code, files | {name: text.encode(errors="replace") for name, text in code.texts.items()}


@contextmanager
def copy_of_port(port: Path, tests: Path, data: Sequence[str]) -> Iterator[Path]:
    """A scratch folder with the port as it is now, and what the folder ``tests`` holds for it."""
    kept = [*(tests / name for name in data), *tests.glob(f"{RECORDED}/*.py")]
    files = {str(path.relative_to(tests)): path.read_bytes() for path in kept if path.is_file()}
    with TemporaryDirectory() as scratch:
        for name, contents in (files | read_port(port)[1]).items():
            path = Path(scratch, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents)
        yield Path(scratch)
