"""The results of a class so far, kept in the output folder so that a run can resume."""

from pathlib import Path
from typing import Self

from pyported.errors import InputError
from pyported.files.output_folder import Journal
from pyported.results import Result, from_json, to_json

FORMAT = 1


class ResultStore:
    """Results by key: a digest of everything that a result depends on."""

    def __init__(self, folder: Path) -> None:
        self.seed: int | None = None  # of the last run
        self._places: dict[str, int] = {}
        self._journal = Journal(folder / "results.jsonl")

    def __enter__(self) -> Self:
        for place, record in self._journal.records():
            if record["format"] != FORMAT:
                self._journal.close()
                raise InputError(
                    f"{self._journal.path} has format {record['format']}: upgrade pyported, "
                    "or choose another output folder"
                )
            if "key" in record:
                self._places[record["key"]] = place
            else:
                self.seed = record["seed"]
        return self

    def __exit__(self, *_: object) -> None:
        self._journal.close()

    def keep_seed(self, seed: int) -> None:
        if seed != self.seed:
            self._journal.append({"format": FORMAT, "seed": seed})
            self.seed = seed

    def get(self, key: str) -> Result | None:
        place = self._places.get(key)
        return None if place is None else from_json(self._journal.at(place)["result"])

    def put(self, key: str, result: Result) -> None:
        record = {"format": FORMAT, "key": key, "result": to_json(result)}
        self._places[key] = self._journal.append(record)
