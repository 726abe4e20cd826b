"""A script for the user to complete, with a call of each function for which no input was found."""

from pyported.migrate.model import DRAFT_DRIVER, MigratedFolder

_HEAD = """\
% No input was found for these functions. Put values that they accept in place of the guesses,
% save a copy of this file beside them, and run pyported again.
"""


def draft_driver(folder: MigratedFolder) -> dict[str, str]:
    """The file by its name, or nothing if every function had an input."""
    calls = [item.verdict.draft_call for item in folder.files if item.verdict.draft_call]
    return {DRAFT_DRIVER: "\n".join([_HEAD, *calls])} if calls else {}
