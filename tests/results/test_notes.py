import json
from pathlib import Path

import pytest

from pyported.results import Note, NoteKind, Result, from_json, to_json

MANUAL = (Path(__file__).parents[2] / "docs/check.md").read_text("utf-8")


@pytest.mark.parametrize("kind", NoteKind)
def test_a_kind_is_stored_as_the_manual_spells_it_and_holds_grades_as_it_says(kind):
    result = Result("hw", 0, 1, (), notes=(Note(kind, "text"),))
    document = json.loads(json.dumps(to_json(result)))
    [note] = from_json(document).notes
    assert note.kind is kind
    table = MANUAL.partition("| Kind of note | Says that")[2].splitlines()
    [row] = [line for line in table if f"`{document['notes'][0]['kind']}`" in line]
    assert kind.holds_grade == (not row.endswith("| No |"))
