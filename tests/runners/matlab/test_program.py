"""What the layer does to whole programs."""

import io

import numpy as np
import openpyxl
import pytest

from pyported.runners import SCRIPT, Call, Job, Program
from pyported.runners.matlab.program import for_octave
from pyported.runners.matlab.readings import readings
from pyported.syntax.dialect import declaring

pytestmark = pytest.mark.parity

PLAIN = b"""function y = f(x, options)
  warning('off', 'all'); options.MaxIter = round(x(1, 2));
  fprintf("%d\\n", sum(x, 2)); y = max(sort(x, 'descend'), [], 1);
end"""


def test_plain_octave_is_not_parsed_and_runs_once(monkeypatch):
    monkeypatch.delattr("pyported.runners.matlab.program.parse")
    files = {"f.m": PLAIN}
    assert for_octave(files) is files
    assert readings([PLAIN.decode()]) == [None]


def test_functions_at_the_end_of_a_script_keep_their_names_and_lines(runner):
    script = """clear all
        assert(twice(2) + feval('twice', 1) + cellfun(@twice, {1}) == 8)
        broken
        function y = twice(x)
          y = 2 * x;
        end
        function broken()
          twice(1, 2)
        end"""
    files = {"hw.m": script.encode(), "twice.m": b"function y = twice(x), y = 0;"}
    [[outcome]] = runner.run(Program("octave", files), [Job("hw", [SCRIPT])])
    assert outcome.error.message == "twice: function called with too many inputs"
    assert outcome.error.stack[-2:] == (("hw.m", 8), ("hw.m", 3))


def test_a_programs_own_function_wins(runner):
    files = {
        "f.m": b"function y = f(), y = [sum(1, 'all'), count(1)];",
        "sum.m": b"function y = sum(x, option), y = 7;",
        "count.m": b"function y = count(x), y = 8;",
    }
    [[outcome]] = runner.run(Program("octave", files), [Job("f", [Call(())])])
    assert outcome.values[0].tolist() == [[7, 8]]


def test_a_programs_own_remove_gets_strings_and_a_maps_gets_characters(runner):
    text = """function y = f()
        m = containers.Map(); m("k") = 1; remove(m, "k");
        y = [remove("abc", "xyz"), double(m.Count)];"""
    files = {
        "f.m": declaring(text, "matlab").encode(),
        "remove.m": b"function n = remove(a, b), n = numel(b);",
    }
    [[outcome]] = runner.run(Program("octave", files), [Job("f", [Call(())])])
    assert outcome.values[0].tolist() == [[1, 0]]


def test_strings_leave_octave_as_text(runner):
    text = 'function [a, b] = f()\na = struct("Name", "Ada"); b = ["x", "y"];\n% dialect: matlab'
    program = Program("octave", {"f.m": text.encode()})
    [[outcome]] = runner.run(program, [Job("f", [Call((), 2)])])
    assert outcome.values[0] == {"Name": "Ada"}
    assert outcome.values[1].tolist() == [["x", "y"]]


def test_workbooks_are_read(runner):
    book = openpyxl.Workbook()
    for row in [None, "a", "b"], ["x", 1, 2], ["y", None, 4]:
        book.active.append(row)
    book.create_sheet("More").append([9])
    book.save(saved := io.BytesIO())
    code = b"""function varargout = f()
        [varargout{1:3}] = xlsread('d.xlsx');
        varargout(4:6) = {xlsread('d', 'More'), xlsread('d.xlsx', 'B2:C2'), readcell('d.xlsx')};"""
    files = {"f.m": code, "d.xlsx": saved.getvalue(), "broken.xlsx": b"PK"}
    [[outcome]] = runner.run(Program("octave", files), [Job("f", [Call((), 6)])])
    numbers, texts, cells, more, row, again = outcome.values
    np.testing.assert_equal(numbers, [[1, 2], [np.nan, 4]])
    assert texts.tolist() == [["", "a", "b"], ["x", "", ""], ["y", "", ""]]
    assert (cells[1, 0], cells[2, 2].item(), again[0, 1]) == ("x", 4, "a")
    assert (more.tolist(), row.tolist()) == ([[9]], [[1, 2]])
