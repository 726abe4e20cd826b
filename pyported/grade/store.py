"""The results of a class so far, kept in the output folder so that a run can resume."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from pyported.errors import InputError
from pyported.files.output_folder import Journal
from pyported.grade.reads import FilesRead, are_unchanged
from pyported.grade.sources import digest
from pyported.results import Result, from_json, to_json

FORMAT = 1


class ResultStore:
    """Results by key: a digest of all that a result is known beforehand to depend on.

    A result also names the files that the assignment's code had read, which a record of their own
    lists. A damaged record is passed over, so its student is graded again.
    """

    def __init__(self, folder: Path) -> None:
        self.seed: int | None = None  # of the last run
        self._places: dict[str, int] = {}
        self._unchanged_lists: set[str] = set()  # the checksums of lists of files
        self._journal = Journal(folder / "results.jsonl")

    def __enter__(self) -> Self:
        for place, record in self._journal.records():
            match record:
                case {"format": int(number)} if number > FORMAT:
                    self._journal.close()
                    raise InputError(
                        f"{self._journal.path} has format {number}: upgrade pyported, "
                        "or choose another output folder"
                    )
                case {"key": str(key)}:
                    self._places[key] = place
                case {"seed": int(seed)} if seed >= 0:
                    self.seed = seed
                case {"files": list(files), "checksum": checksum} if checksum == _checksum(files):
                    if are_unchanged(files):
                        self._unchanged_lists.add(checksum)
        return self

    def __exit__(self, *_: object) -> None:
        self._journal.close()

    def keep_seed(self, seed: int) -> None:
        if seed != self.seed:
            self._journal.append({"format": FORMAT, "seed": seed})
            self.seed = seed

    def get(self, key: str) -> Result | None:
        """None unless the result is stored whole, and the files read for it are as they were."""
        if key not in self._places:
            return None
        record = self._journal.at(self._places[key])
        with suppress(KeyError, TypeError):
            if "checksum" not in record:  # 0.1.0 wrote it, under a key that no later run makes
                return from_json(record["result"])
            is_whole = record["checksum"] == _checksum(record["result"])
            if is_whole and record["read"] in self._unchanged_lists:
                return from_json(record["result"])
        return None

    def results(self) -> Iterator[Result]:
        """Every stored result, oldest first."""
        return filter(None, map(self.get, sorted(self._places, key=self._places.__getitem__)))

    def put(self, key: str, result: Result, files_read: FilesRead = frozenset()) -> None:
        files = sorted(files_read)
        read = _checksum(files)
        if read not in self._unchanged_lists:
            self._journal.append({"format": FORMAT, "checksum": read, "files": files})
            self._unchanged_lists.add(read)
        document = to_json(result)
        record = {"format": FORMAT, "key": key, "read": read, "checksum": _checksum(document)}
        self._places[key] = self._journal.append(record | {"result": document})


def _checksum(document: Any) -> str:
    return digest({}, json.dumps(document))[:16]
