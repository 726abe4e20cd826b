import json

import pytest

from pyported.errors import InputError
from pyported.results import Repair, Result, Verdict, from_json, to_json

REPAIR = Repair("f.m", 3, "y = a * b;", "y = a .* b;", "`*` to `.*`")
RESULT = Result("hw", 0, 1, (Verdict("f", "f", "fail", 0, 1, repair=REPAIR),))


def test_a_repair_survives_json():
    assert from_json(json.loads(json.dumps(to_json(RESULT)))) == RESULT


def test_format_1_opens_with_no_repair():
    document = to_json(RESULT) | {"format": 1}
    del document["parts"][0]["repair"]
    assert from_json(document).parts[0].repair is None


def test_a_later_format_is_refused():
    with pytest.raises(InputError, match="format 3: upgrade"):
        from_json(to_json(RESULT) | {"format": 3})
