import numpy as np
import pytest

from pyported.migrate.kinds import Form, Kind, Type, join
from pyported.migrate.trace import Source
from pyported.migrate.trace.model import Place, runs
from pyported.runners import Call, Job
from pyported.syntax import tree
from tests.migrate.folders import migrate
from tests.migrate.trace.scripts import trace_calls, trace_script

pytestmark = pytest.mark.parity

BRANCHES = """\
function y = branches(x)
for k = 1:500
  y = x;
  if k == 400
    y = x';
  end
end
if numel(x) > 5
  y = 0;
  error('too long');
end
end
"""


def traced(runner, source, *arguments):
    return trace_calls(runner, [source], [Job(source.name, [Call((x,)) for x in arguments])])


def lines_missed(trace, source):
    statements = filter(runs, tree.walk(source.tree))
    return [node.line for node in statements if Place(source.path, node.span) not in trace.reached]


def test_a_line_reached_late_in_a_loop_is_still_traced(runner):
    source = Source.parse("branches.m", BRANCHES)
    trace = traced(runner, source, np.ones(3))
    assert lines_missed(trace, source) == [9, 10]
    late = source.tree.functions[0].body[0].body[1].clauses[0].body[0]
    assert trace.seen(source, late, "y").form is Form.ROW


def test_shapes_are_joined_over_calls_and_a_failed_call_adds_only_lines(runner):
    source = Source.parse("branches.m", BRANCHES)
    trace = traced(runner, source, 2.0, np.ones(3), np.ones((3, 3)))
    assert lines_missed(trace, source) == []
    forms = {kind.form for kind in trace.each(source, source.tree.functions[0], "x")}
    assert forms == {Form.SCALAR, Form.COLUMN}


def test_a_script_that_clears_everything_and_then_fails_keeps_its_trace(runner):
    text = "clear all\ns.v = {1, 'a'};\ns.m = eye(2) * 1i;\nerror('stop here');\nnever = 1;\n"
    source = Source.parse("stops.m", text)
    trace, outcome = trace_script(runner, [source], "stops")
    assert outcome.error.message == "stop here"
    assert lines_missed(trace, source) == [5]
    struct = trace.seen(source, source.tree.body[2], "s")
    assert [item.type for item in struct.field("v").items] == ["float", "text"]
    assert (struct.field("m").type, struct.field("m").form) == ("complex", Form.MATRIX)


def test_a_single_number_is_described_as_it_is_inside_a_cell(runner):
    numbers = ["0", "-0", "3", "2.5", "NaN", "Inf", "-Inf", "1e300", "single(1)", "2i", "true"]
    source = Source.parse("one.m", "".join(f"x = {each}; c = {{x}};\n" for each in numbers))
    trace, _ = trace_script(runner, [source], "one")
    body = source.tree.body
    alone = [trace.each(source, node, "x") for node in body[::2]]
    assert alone == [trace.each(source, node, "c")[0].items for node in body[1::2]]
    assert len(set(alone)) == 8


def test_one_odd_element_shows_in_a_long_struct_array(runner):
    text = "s = struct('v', num2cell(1:50));\ns(37).v = [1, 2];\n"
    source = Source.parse("long.m", text)
    trace, _ = trace_script(runner, [source], "long")
    assert trace.seen(source, source.tree.body[1], "s").field("v").form is Form.ROW


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        (Form.SCALAR, Form.COLUMN, Form.COLUMN),
        (Form.ROW, Form.MATRIX, Form.MATRIX),
        (Form.EMPTY, Form.ROW, Form.ROW),
    ],
)
def test_a_join_holds_both_in_either_order(first, second, joined):
    for one, other in ((first, second), (second, first)):
        assert join(Kind(Type.FLOAT, one), Kind(Type.FLOAT, other)).form is joined


def test_probes_stay_out_of_a_recorded_handle_that_indexes_its_argument(runner, tmp_path):
    files = {
        "step.m": "function y = step(f, y, h)\ny = y + h * f(y);\nend\n",
        "driver.m": "y = step(@(u) [u(end); -sin(u(1))], [0.3; 1.2], 0.1);\n",
    }
    assert migrate(runner, tmp_path, files)["step"].verdict.status == "verified"
