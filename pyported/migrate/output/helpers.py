"""The module of helpers that the translations import."""

from collections.abc import Sequence
from pathlib import Path

from pyported.migrate import HELPERS, HELPERS_FILE
from pyported.migrate.model import MigratedFolder
from pyported.migrate.output.starter import STARTER
from pyported.migrate.translate.emit.python.helpers import helpers_named_in, shared_module
from pyported.migrate.translate.tidy import tidy


def helper_modules(
    folders: Sequence[MigratedFolder], output: Path, starter: bool
) -> dict[str, str]:
    """The module of each folder, by its path in ``output``, or nothing if no file needs one.

    All are alike, as Python imports only the first that it finds. They keep the functions of an
    earlier migration, which edited files and the files of other sources may still call.
    """
    paths = [folder.place + HELPERS_FILE for folder in folders]
    texts = [(output / path).read_text("utf-8") for path in paths if (output / path).is_file()]
    for folder in folders:
        texts += [*(item.python for item in folder.files), *folder.callers.values()]
    if not (helpers := helpers_named_in(texts)):
        return {}
    if starter:
        paths += [f"{folder.place}{STARTER}/{HELPERS_FILE}" for folder in folders]
    return dict.fromkeys(paths, tidy({HELPERS: shared_module(helpers)})[HELPERS])
