"""A slice of the generated programs. `python -m benchmarks.programs` runs thousands."""

import pytest

from tests.migrate.translate.generated.judging import judge, record
from tests.migrate.translate.generated.writing import generated

pytestmark = pytest.mark.parity


def test_generated_programs_equal_octave_or_raise(runner):
    programs = [generated(seed) for seed in range(20, 35)]
    findings = list(judge(programs, *record(runner, programs)))
    silent = [each for each in findings if each.counts["wrong"] or each.counts["lenient"]]
    assert not silent, f"{silent[0].notes}\n{silent[0].octave}\n{silent[0].python}"
    assert sum(each.counts["equal"] for each in findings) > 4 * len(programs)
