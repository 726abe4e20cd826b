"""Nested functions, `arguments` blocks and `inline`, which are rewritten to be translated."""

import pytest

from pyported.migrate.pipeline import MigrationSettings, Pipeline
from pyported.migrate.sources import Folder
from pyported.migrate.translate.rewrites import rewrite
from tests.migrate.folders import write
from tests.migrate.test_project import migrate_all

FILES = {
    "evaluated.m": "eval('a = 3;');\nb = eval('a^2');\nf = 'x^2 - 2';\nx = 1.5;\ny = eval(f);\n"
    "fdisp(stdout, y);\n",
    "halfway.m": "function y = halfway(text, a, b)\nerror(nargchk(3, 3, nargin));\n"
    "f = inline(text);\ny = f((a + b) / 2);\n",
    "decay.m": """function total = decay()
k = 0.5; y = 2; calls = 0;
function note(amount)
  calls = calls + amount;
end
[~, y] = ode45(@slope, [0 1 2], y);
note(2); note(3);
total = y(end) + scaled(calls);
  function dy = slope(t, y)
    dy = -scaled(y);
  end
  function v = scaled(u)
    v = k * u;
  end
end
""",
    "scale.m": """function y = scale(x, factor)
arguments
  x (1, :) double {mustBeFinite}
  factor (1, 1) {mustBeGreaterThan(factor, 0)} = 2
end
y = factor * x;
end
""",
    "checks.m": """function y = checks(x, n)
error(nargchk(2, 2, nargin));
validateattributes(x, {'numeric', 'logical'}, {'vector', 'real'});
validateattributes(n, {'numeric'}, {'scalar', '>=', 0, ...
  'finite'}, 'checks');
y = n * x;
end
""",
    "named.m": """function y = named(x, varargin)
p = inputParser;
addRequired(p, 'x', @isnumeric);
addParameter(p, 'Gain', 2, @(v) v > 0);
p.addParameter('Offset', 0);
parse(p, x, varargin{:});
y = p.Results.Gain * p.Results.x + p.Results.Offset;
end
""",
    "optional.m": """function y = optional(x, varargin)
p = inputParser();
p.addOptional('power', 2);
p.parse(varargin{:});
y = abs(x) .^ p.Results.power;
end
""",
    "solved.m": "x = fzero(inline('x^2 - 2'), [0 2]);\n",
    "shows.m": "function shows(n)\ntwice = 2 * n\nend\n",
    "labels.m": """% dialect: matlab
n = 2.5; name = "it's";
label = upper(name) + (n + 1) + ", " + (n > 2) + 'x';
if name == "other", label = "none"; end
fprintf("%s\\n", label + string(n));
total = sum([1 NaN], "omitnan"); plot(1:3, "r--"); title("n = " + n);
""",
    "asks.m": "switch menu('Unit', 'm', 'ft')\ncase 1, f = 1;\ncase 2, f = 0.3048;\nend\n",
    "older.m": """f = inline('x^2 + y', 'x', 'y'); g = inline('sin(t)');
a = f(2, 3); b = g(a) + 1;
k = 1; v(k++) = 5; v(++k) = 6;
""",
}


def test_all_are_verified(runner, tmp_path):
    files = migrate_all(runner, tmp_path, FILES).files
    assert {file.name: file.reason for file in files if file.status != "verified"} == {}
    assert len(files) == len(FILES)


@pytest.mark.parametrize(
    "body",
    [
        "k = 1; h = @g; k = 2; y = h(1);\nfunction v = g(u), v = k * u; end",
        "k = 1; y = g(1) + k;\nfunction v = g(u), k = 2; v = u; end",
        "k = 1; y = fzero(@g, 1) * 2; y = y + k;\nfunction v = g(u), k = k + 1; v = u; end",
        "k = 1; y = g(1);\nfunction v = g(k), v = h(); end\nfunction v = h(), v = k; end",
    ],
)
def test_a_function_stays_nested_if_passing_is_not_sharing(body):
    folder = Folder()
    folder.add("f.m", f"function y = f()\n{body}\nend\n".encode())
    rewrite(folder)
    assert len(folder.sources["f"].tree.functions) == 1


@pytest.mark.parametrize(
    "code", ['n = length("abc");', 's = "ab"; t = s(1);', 'v = ["a", "b"];', 's = "a"; s = 1;']
)
def test_a_string_stays_one_where_characters_would_differ(code):
    folder = Folder(dialect="matlab")
    folder.add("s_.m", code.encode())
    rewrite(folder)
    assert not folder.as_written


def test_a_wrong_rewrite_differs(runner, tmp_path):
    source = write(tmp_path, {"main.m": "x = 10;\nstep\n", "step.m": "x = x / 2;\n"})
    settings = MigrationSettings()
    [folder] = settings.project(runner, source, tmp_path / "out").folders
    folder.rewrite("step", folder.sources["step"].text.replace("/ 2", "/ 4"))
    files = Pipeline(runner, folder, settings).migrate().files
    assert [file.verdict.status for file in files if file.name == "main"] == ["differs"]
