"""Scripts that run scripts, `ans`, `varargout` and handles to local functions."""

import pytest

from tests.migrate.test_project import migrate_all

FILES = {
    "lib/constants.m": "g = 9.8;\nv = [1 2 3];\nunused = 1;\n",
    "greet.m": "n = 3;\nw = zeros(1, n);\nfor k = 1:n\n  w(k) = k;\nend\ndisp('hello');\n",
    "step.m": "% One step.\nmoved = h * x;\nx = x - moved;\n",
    "main.m": """addpath lib
constants
v(2) = g;
for t = 1:2
  run('greet.m')
  w(1) = w(n) + t;
end
x = 10; h = 0.5;
for t = 1:3
  step
end
""",
    "answers.m": "3 + 4\ny = ans * 2;\nsqrt(16);\ny;\nz = ans;\nsize([1 2 3])\nq = ans(2);\n",
    "spread.m": "function varargout = spread(v)\nfor k = 1:nargout\nvarargout{k} = v(k);\nend",
    "sums.m": "function [s, varargout] = sums(v)\ns = sum(v);\nvarargout{1} = cumsum(v);\nend",
    "twice.m": "function y = twice(f, x)\ny = f(f(x));\nend\n",
    "uses.m": """[a, b] = spread([4 5 6]);
c = spread([7 8]) + sums([1 2]);
[s, running] = sums([1 2 3]);
r = twice(@grown, 2);
function y = grown(x)
y = x + part(x);
end
function y = part(x)
y = x / 4;
end
""",
}


@pytest.fixture(scope="module")
def files(runner, tmp_path_factory):
    migration = migrate_all(runner, tmp_path_factory.mktemp("workspaces"), FILES)
    return {file.name: file for file in migration.files}


def test_all_are_verified(files):
    assert {name: f.reason for name, f in files.items() if f.status != "verified"} == {}
    assert len(files) == len(FILES)


def test_each_kind_of_script_is_run_in_its_own_way(files):
    main = files["main"].file.read_text()
    assert main.index("sys.path.append") < main.index("from constants import g, v")
    assert "v = v.copy()" in main or "v = v.astype" in main
    assert 'variables = runpy.run_module("greet")' in main
    assert "x = step(h, x)" in main and not files["step"].is_script


def test_a_return_that_would_end_the_calling_script_too_is_refused(runner, tmp_path):
    scripts = {"inner.m": "n = 2;\nif n > 5\n  return\nend\n", "outer.m": "inner\nm = n + 1;\n"}
    files = {file.name: file for file in migrate_all(runner, tmp_path, scripts).files}
    assert "`return` in a script that another file runs" in files["inner"].reason
    assert files["outer"].status != "verified"
