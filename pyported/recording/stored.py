"""The file in which ``init`` leaves a function's cases, and the generator that draws on it."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from numpy.random import Generator

from pyported.assignments.error_location import located_errors
from pyported.assignments.model import Case, Cases
from pyported.errors import AssignmentError
from pyported.files.text import decode_text


def stored_cases(file: Path, count: int = 10) -> Cases:
    """All of the file's ``RECORDED`` cases, and ``count`` of its ``FRESH`` ones, by the seed.

    No seed draws more than half of the fresh ones, so that a handout never shows them all.
    """
    if not file.is_file():
        raise AssignmentError(f"{file} is missing: restore it, or write a case generator instead")

    @cache
    def read() -> tuple[list[Case], list[Case]]:
        names: dict[str, Any] = {"__file__": str(file), "__name__": file.stem}
        with located_errors(file):
            exec(compile(decode_text(file.read_bytes()), file, "exec"), names)
            return list(names.get("RECORDED", ())), list(names.get("FRESH", ()))

    def cases(rng: Generator) -> Iterator[Case]:
        recorded, fresh = read()
        if not recorded and not fresh:
            raise AssignmentError(f"{file} has no cases: add some to RECORDED or FRESH")
        yield from recorded
        for index in rng.permutation(len(fresh))[: min(count, (len(fresh) + 1) // 2)]:
            yield fresh[index]

    vars(cases)["cases_file"] = file  # errors name that file, and not this one
    return cases
