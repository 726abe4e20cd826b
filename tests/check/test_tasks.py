"""Scripts, effects, errors, handles and rules, each graded in both languages."""

import pytest

from pyported.assignments import Assignment, Case, Function, Part, Row
from pyported.check import Checker, Submission
from pyported.errors import AssignmentError


@pytest.fixture
def grader(runner, tmp_path):
    """Makes a function that grades one file, against a solution in Octave."""

    def make(signature, solution, cases, parts=None, helpers=None, **settings):
        parts = parts or [Part("all", 10)]
        function = Function(signature, lambda rng: cases, parts, **{"seconds": 20} | settings)
        (tmp_path / "solutions").mkdir()
        (tmp_path / "solutions" / f"{function.name}.m").write_text(solution)
        for name, text in (helpers or {}).items():
            (tmp_path / name).write_text(text)
        assignment = Assignment(2, "a", [function], folder=tmp_path, helpers=list(helpers or ()))
        checker = Checker(assignment, runner)

        def grade(text, suffix=".m", others=None):
            files = {function.name + suffix: text.encode(), **(others or {})}
            verdicts = checker.check(Submission(files)).parts
            return verdicts if len(verdicts) > 1 else verdicts[0]

        return grade

    return make


def test_a_script_is_graded_on_its_variables_whatever_it_clears_or_shows(grader):
    parts = [Part("s", 1, ["s"]), Part("p", 1, ["p"])]
    cases = [Case(3.0), Case(5.0)]
    grade = grader("[s, p] = sums(n)", "s = sum(1:n); p = prod(1:n);", cases, parts, script=True)

    def scores(*answer):
        return [verdict.score for verdict in grade(*answer)]

    template = "clc; clear all\nn = 4; % try others\ns = n*(n+1)/2\nclear\np = factorial(n);\n"
    assert scores(template + "fancy_plot(s, p)\n") == [1, 1]
    assert scores("s = sum(1:n); p = 1; plot(p); for k = 1:n, p *= k; end; s(1) = 0;") == [0, 1]
    assert scores("n = n + 1; s = sum(1:n-1); p = prod(1:n-1);") == [1, 1]
    unset = grade("s = sum(1:n); P = prod(1:n);")[1]
    assert (unset.message, unset.counterexample.reproduce) == ("It does not set p.", "n = 3; sums")
    crash = grade("s = 1;\np = nothing;")[0]
    assert (crash.status, crash.file, crash.line) == ("error", "sums.m", 2)
    python = "import math\nimport matplotlib.pyplot as plt\nn = 4\ns = n * (n + 1) / 2\n"
    assert scores(python + "p = math.factorial(int(n))\nplt.plot(s)\nexit()", ".py") == [1, 1]
    assert scores(python, ".py") == [1, 0]
    both = "s, p = sum(range(int(n) + 1)), math.factorial(int(n))"
    for own in "n, unused = 4, 0", "n: float = 4", "m = n = 4":
        assert scores(f"import math\nif __name__ == '__main__':\n {own}\n {both}", ".py") == [1, 1]
    assert scores("[n] = deal(4); s = sum(1:n); p = prod(1:n);") == [1, 1]


@pytest.mark.parametrize(
    ("files", "is_held"),
    [
        ({"problem1.m": b"S = sum(1:n);"}, True),
        ({"homework.py": b"s, t = n * (n + 1) / 2, 0"}, True),
        ({"other.m": b"t = 1; s == 2", "f.m": b"function s = f(n)\ns = 1;"}, False),
    ],
)
def test_a_script_under_another_name_is_held(runner, files, is_held):
    function = Function("s = sums(n)", list, [Part("s", 1)], script=True)
    result = Checker(Assignment(2, "a", [function]), runner).check(Submission(files))
    assert "Expected: sums.m" in result.parts[0].message
    assert any(note.kind.holds_grade for note in result.notes) == is_held


def test_a_script_reads_typed_answers_and_prints(grader):
    solution = (
        "who = input('Name? ', 's'); r = input('r? '); fprintf('%s: area %.2f\\n', who, pi*r^2);"
    )
    cases = [Case(["Ann", 2.0]), Case(["Bo", 0.5])]
    grade = grader("disc", solution, cases, script=True, typed=True, effects=["printed text"])
    right = "fprintf('Who? '); w = input('', 's')\nr = input('R')\ndisp([w ', area']); disp(pi*r^2)"
    assert grade(right).score == 10
    python = "w = input('?')\nr = float(input())\nprint(w, 'area', 3.14159 * r**2)"
    assert grade(python, ".py").score == 10
    wrong = grade(right.replace("^2", "*3"))
    assert "where '12.57' is expected" in wrong.message
    assert wrong.counterexample.inputs == {"typed": "'Ann', then 2"}
    assert "asks for more input" in grade(right + "\ninput('again')").message


def test_an_error_must_be_raised_on_purpose(grader):
    solution = "function y = root(x)\nif x < 0, error('negative'); end\ny = sqrt(x);"
    grade = grader("y = root(x)", solution, [Case(4.0), Case(9.0), Case(-1.0, raises=True)])
    assert grade("function y = root(x)\nassert(x >= 0); y = x^0.5;").score == 10
    assert grade("import math\ndef root(x): return math.sqrt(x)", ".py").score == 10
    assert grade("function y = root(x)\ny = x^0.5;").message == "It must raise an error here."
    assert grade("function y = root(x)\nif x < 0, disp('no'); return; end\ny = x^0.5;").score == 0
    assert grade("function y = root(x)\nif x < 0, eror('no'); end\ny = x^0.5;").score == 0


def test_partial_credit_is_the_share_of_cases(grader):
    cases = [Case(1.0), Case(2.0), Case(-3.0), Case(-0.0, edge="zero")]
    parts = [Part("all", 10, partial=True)]
    grade = grader("y = size_of(x)", "function y = size_of(x)\ny = abs(x);", cases, parts)
    assert grade("function y = size_of(x)\ny = x;").score == 6.66
    assert grade("function y = size_of(x)\ny = 0;").score == 0


def test_an_integer_result_needs_its_class(grader):
    parts = [Part("all", 10, classes=True)]
    grade = grader("y = dim(x)", "function y = dim(x)\ny = uint8(x / 2);", [Case(8.0)], parts)
    assert "uint8" in grade("function y = dim(x)\ny = x / 2;").message
    assert grade("import numpy as np\ndef dim(x): return np.uint8(x / 2)", ".py").score == 10


def test_an_integer_inside_a_struct_needs_its_class(grader):
    solution = "function s = dim(x)\ns.level = {uint8(x / 2), uint8(1)};"
    grade = grader("s = dim(x)", solution, [Case(8.0)], [Part("all", 10, classes=True)])
    wrong = grade(solution.replace("uint8(1)", "1"))
    assert "The class of s.level{2} must be uint8." in wrong.message
    python = "import numpy as np\ndef dim(x): return {'level': [np.uint8(x / 2), np.uint8(1)]}"
    assert grade(python, ".py").score == 10
    assert grade(python.replace("uint8", "int16"), ".py").score == 0


def test_a_returned_handle_is_judged_by_calling_it(grader):
    cases = [Case(2.0, [[1.0], [3.0]]), Case(5.0, [[2.0]])]
    solution = "function f = scale(a)\nf = @(x) a * x;"
    grade = grader("f = scale(a)", solution, cases, handle_calls=True)
    nested = "function f = scale(a)\nf = @g;\nfunction y = g(x)\ny = x * a;\nend\nend"
    assert grade(nested).score == grade("def scale(a): return lambda x: a * x", ".py").score == 10
    assert grade("function f = scale(a)\nf = @(x) a + x;").status == "fail"
    assert "gives no function" in grade("function f = scale(a)\nf = a;").message
    assert grade("def scale(a): return lambda x: a + x", ".py").score == 0


def test_written_files_are_compared(grader):
    solution = """function store(v, name)
        f = fopen([name '.txt'], 'w'); fprintf(f, '%.3f\\n', v); fclose(f);
        f = fopen([name '.bin'], 'w'); fwrite(f, v / 3, 'double'); fclose(f);"""
    cases = [Case(Row([1.0, 2.5]), "a"), Case(Row([7.0]), "a")]
    grade = grader("store(v, name)", solution, cases, effects=["written files"])
    unclosed = solution.replace("fclose(f);", "").replace("%.3f", "%g").replace("/ 3", "* (1/3)")
    assert grade(unclosed, others={"a.txt": b"old"}).score == 10
    assert "In a.txt" in grade(solution.replace("\\n", " ")).message
    assert "In a.bin: It has 4 bytes, not 8" in grade(solution.replace("double", "single")).message
    python = """import numpy as np
def store(v, name):
    np.savetxt(name + '.txt', v)
    (v / 3).tofile(name + '.bin')"""
    assert grade(python, ".py").score == 10
    assert "does not write a.bin" in grade(python.replace(".bin", ".dat"), ".py").message


def test_the_data_of_a_plot_is_compared(grader):
    solution = "function waves(t)\nplot(t, sin(t), t, cos(t));"
    grade = grader("waves(t)", solution, [Case(Row([0.0, 1, 2]))], effects=["plotted data"])
    both = "function waves(t)\nplot(gca, t, cos(t), 'r'); hold on; h = plot(t, sin(t)); title('a');"
    assert grade(both).score == 10
    assert "closest has 1 right" in grade(both.replace("hold on;", "")).message
    python = """import numpy as np
import matplotlib.pyplot as plt
def waves(t):
    _, axes = plt.subplots()
    axes.plot(t, np.sin(t))
    axes.scatter(t, np.cos(t))
    plt.show()"""
    assert grade(python, ".py").score == 10
    assert grade(python.replace("cos", "tan"), ".py").status == "fail"


def test_a_histogram_is_its_bars_in_both_languages(grader):
    cases = [Case(Row([0.0, 0.5, 2.5, 4.2, 4.4, 6]))]
    grade = grader("bins(x)", "function bins(x)\nhist(x, 3);", cases, effects=["plotted data"])
    python = "import matplotlib.pyplot as plt\ndef bins(x): plt.hist(x, 3)"
    assert [grade(text, ".py").score for text in (python, python.replace("3", "4"))] == [10, 0]
    assert grade("function bins(x)\na = gca; figure; hist(a, x, 3);").score == 10


def test_a_failure_of_the_harness_is_held_and_one_of_the_answer_is_not(grader):
    grade = grader(
        "save_it(x)",
        "function save_it(x)\ncsvwrite('a.txt', x);",
        [Case(1.0)],
        effects=["written files"],
    )

    def is_held(body):
        verdict = grade(f"import pathlib\ndef save_it(x):\n    {body}", ".py")
        assert verdict.score == 0
        return any(note.kind.holds_grade for note in verdict.notes)

    assert is_held("print(x, file=open('a.txt', 'w')); pathlib.Path.unlink = None")
    assert not is_held("print(x / 0, file=open('a.txt', 'w'))")


RECURSIVE = "if isempty(v), s = 0; else s = v(1) + total(v(2:end)); end"
OCTAVE_USES = {
    f"% sum, for\nsum = mean(v); if false, for k = 1, s = sum(v); end; end\n{RECURSIVE}": "",
    f"f = @(x) sum(x); given(v);\n{RECURSIVE}": "",
    "s = sum(v);\nfunction s = sum(v)\n" + RECURSIVE.replace("total", "sum"): "",
    "s = v * ones(numel(v), 1); if false, total(v); end": "never uses recursion",
    f"f = @(x) sum(x); f(v);\n{RECURSIVE}": "uses the function sum",
    f"cellfun(@sum, {{v}});\n{RECURSIVE}": "uses the function sum",
    f"feval(['su' 'm'], v);\n{RECURSIVE}": "uses the function sum",
    f"if (true) for k = 1:2, end, end\n{RECURSIVE}": "uses `for`",
}
PYTHON_RECURSIVE = "return v[0] + total(v[1:]) if len(v) else 0"
PYTHON_USES = {
    f"sum = np.mean(v)  # for\n    if sum > 99: [x for x in v]\n    {PYTHON_RECURSIVE}": "",
    "return v @ np.ones(len(v))": "never uses recursion",
    f"v.sum()\n    {PYTHON_RECURSIVE}": "uses the function sum",
    f"from numpy import sum as add\n    add(v)\n    {PYTHON_RECURSIVE}": "uses the function sum",
    f"[x for x in v]\n    {PYTHON_RECURSIVE}": "uses `for`",
}


def test_rules_are_judged_by_what_runs(grader):
    head = "function s = total(v)\n"
    grade = grader(
        "s = total(v)",
        head + RECURSIVE,
        [Case(Row([1.0, 2, 4]))],
        helpers={"given.m": "function given(v)\nfor k = 1:2, sum(v); end"},
        forbid=["sum", "for"],
        require=["recursion"],
    )
    answers = [((head + body, ".m"), broken) for body, broken in OCTAVE_USES.items()]
    head = "import numpy as np\ndef total(v):\n    "
    answers += [((head + body, ".py"), broken) for body, broken in PYTHON_USES.items()]
    for answer, broken in answers:
        verdict = grade(*answer)
        assert verdict.score == (0 if broken else 10), (answer, verdict)
        assert not broken or broken in verdict.mistake.message, answer


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "give f an output, or list its effects"),
        ({"effects": ["printed"]}, "must be one of: printed text"),
        ({"effects": ["printed text"], "forbid": ["else"]}, "'else' cannot be forbidden"),
        ({"effects": ["printed text"], "solution": print}, "put the solution of f in a file"),
    ],
)
def test_unusable_settings_are_refused(settings, message):
    with pytest.raises(AssignmentError, match=message):
        Function("f(x)", list, [Part("f", 1)], **settings)


def test_a_script_that_runs_out_of_time_is_held(grader):
    grade = grader("s = slow", "s = 1;", [Case()], script=True, seconds=0.3)
    verdict = grade("for k = 1:1e9, s = 1; end")
    assert (verdict.status, [note.kind.holds_grade for note in verdict.notes]) == (
        "timeout",
        [True],
    )


def test_skipping_a_setting_is_no_use_of_if(grader):
    grade = grader("y = twice(n)", "y = 2 * n;", [Case(3.0)], script=True, forbid=["if"])
    assert grade("n = 5;\ny = n + n;").score == 10
    assert grade("n = 5;\nif n, y = n + n; end").score == 0


def test_a_given_variable_is_spared_in_a_list_of_targets(grader):
    grade = grader("y = twice(n)", "y = 2 * n;", [Case(3.0)], script=True)
    for own in "[n, k] = deal(5, 2)", "[n k] = deal(5, 2)", "[k(1, 1) n ] = deal(2, 5)":
        assert grade(f"{own};\ny = k * n;").score == 10, own


def test_clearing_globals_leaves_the_other_variables(grader):
    grade = grader("y = twice(n)", "y = 2 * n;", [Case(3.0)], script=True)
    for clear in "clear global g", "clear global", "clear -g *", "clear global h; clear global g":
        text = f"k = 2;\nglobal g\ng = 1;\n{clear}\nglobal g\ny = k * n + numel(g);"
        assert grade(text).score == 10, clear


def test_a_plot_goes_to_the_axes_that_it_is_given(grader):
    solution = """function two(t)
        subplot(2, 1, 1); plot(t, t, t, 2 * t); subplot(2, 1, 2); plot(t, 3 * t);"""
    grade = grader("two(t)", solution, [Case(Row([1.0, 2]))], effects=["plotted data"])
    right = """function two(t)
        a = subplot(2, 1, 1); b = subplot(2, 1, 2); hold(a, 'on');
        plot(a, t, t); plot(b, t, 3 * t); plot(a, t, 2 * t);"""
    assert grade(right).score == 10
    assert grade(right.replace("plot(b", "plot(a")).score == 0
    assert grade(right.replace("plot(b", "cla(a); plot(b")).score == 0


def test_a_handle_keeps_meaning_its_own_axes_or_figure(grader):
    solution = "function two(t)\nplot(t, t, t, 2 * t); figure; plot(t, 3 * t);"
    grade = grader("two(t)", solution, [Case(Row([1.0, 2]))], effects=["plotted data"])
    drawing = "hold(a, 'on'); plot(a, t, t); plot(t, 3 * t); plot(a, t, 2 * t);"
    for right in (
        f"a = gca; figure; b = gca; assert(a != b && b == gca); {drawing}",
        f"a = axes; axes('Position', [0 0 0.2 0.2]); {drawing}",
        f"subplot(1, 2, 1); a = gca; subplot(1, 2, 2); {drawing}",
        f"tiledlayout(1, 2); a = nexttile; nexttile; {drawing}",
        "a = gca; plot(t, t); figure; plot(t, 3 * t); axes(a); hold on; plot(t, 2 * t);",
        "a = gca; plot(t, t); figure; plot(t, 3 * t); line(t, 2 * t, 'Parent', a);",
        "a = gca; figure; hold([gca a], 'on'); plot(t, 3 * t); plot(a, t, t); plot(a, t, 2 * t);",
        "figure; f = figure; plot(t, t); figure; plot(t, 3 * t); figure(f); line(t, 2 * t);",
        "figure(4); f = gcf; plot(t, t); figure; plot(t, 3 * t); figure(f); line(t, 2 * t);",
        "f = figure; figure; plot(t, t); clf(f); line(t, 2 * t); figure; plot(t, 3 * t);",
    ):
        assert grade(f"function two(t)\n{right}").score == 10, right
    wrong = "a = gca; plot(t, 3 * t); figure; plot(t, t); hold on; plot(a, t, 2 * t);"
    assert grade(f"function two(t)\n{wrong}").score == 0


def test_a_coordinate_is_not_taken_for_a_handle(grader):
    cases = [Case(-n - 0.5) for n in range(1, 4)]
    grade = grader("dot_at(x)", "function dot_at(x)\nplot(x, 7);", cases, effects=["plotted data"])
    assert grade("function dot_at(x)\na = gca; h = title('a'); plot(x, 7);").score == 10


def test_the_points_of_a_scatter_plot_may_be_given_by_name(grader):
    solution = "function dots(t)\nscatter(t, 2 * t);"
    grade = grader("dots(t)", solution, [Case(Row([1.0, 2]))], effects=["plotted data"])
    for points in "y=2 * t, x=t", "t, y=2 * t":
        text = f"import matplotlib.pyplot as plt\ndef dots(t): plt.gca().scatter({points})"
        assert grade(text, ".py").score == 10


def test_each_series_needs_its_own_unless_it_repeats_the_same_points(grader):
    solution = "function fit(t)\nplot(t, t, '-', t, t, 'o', t, t * (1 + 1e-13));"
    grade = grader("fit(t)", solution, [Case(Row([1.0, 2]))], effects=["plotted data"])
    assert grade("function fit(t)\nplot(t, t, '-o', t, t * (1 + 1e-13));").score == 10
    assert "closest has 1 right" in grade("function fit(t)\nplot(t, t, '-o');").message


APPENDING = (
    "function n = log_it(x)\nn = numel(load('log.txt'));\ndlmwrite('log.txt', x, '-append');"
)


def test_a_change_to_a_given_file_is_graded_and_undone(grader):
    cases = [Case(4.0), Case(7.0)]
    helpers = {"log.txt": "1\n2\n", "units.txt": "3\n"}
    grade = grader("n = log_it(x)", APPENDING, cases, helpers=helpers, effects=["written files"])
    assert grade(APPENDING.replace("numel(load('log.txt'))", "2")).score == 10
    assert "In log.txt" in grade(APPENDING.replace(" x,", " -x,")).message
    assert "does not write log.txt" in grade(APPENDING.rpartition("\n")[0]).message
    assert "changes units.txt" in grade(f"{APPENDING} csvwrite('units.txt', 4);").message
    assert grade(f"{APPENDING} load('units.txt'); delete('units.txt');").score == 10
    python = """def log_it(x):
    n = len(open('log.txt').readlines())
    with open('log.txt', 'a') as file: print(x, file=file)
    return n"""
    assert grade(python, ".py").score == 10
    assert grade(python.replace("print(x", "print(-x"), ".py").score == 0


def test_a_given_file_may_already_hold_what_is_to_be_written(grader):
    solution = "function keep(x)\nf = fopen('a.txt', 'w'); fprintf(f, '%d\\n', x); fclose(f);"
    cases, helpers = [Case(1.0), Case(2.0)], {"a.txt": "1.0\n"}
    grade = grader("keep(x)", solution, cases, helpers=helpers, effects=["written files"])
    assert grade(solution.replace("%d", "%.1f")).score == 10


def test_a_plot_needs_the_scales_of_the_solution(grader):
    solution = "function fall(t)\nsemilogy(t, 2 .^ -t);"
    grade = grader("fall(t)", solution, [Case(Row([1.0, 2]))], effects=["plotted data"])
    linear = solution.replace("semilogy", "plot")
    assert "must have a log y axis, and it has linear axes" in grade(linear).message
    assert grade(solution.replace("semilogy", "loglog")).score == 0
    for right in (
        f"{linear} set(gca, 'FontSize', 9, 'YScale', 'log');",
        f"{linear} a = gca; figure; set(a, 'yscale', 'log');",
        f"{linear} a = gca; a.YScale = 'log';",
        linear.replace("plot", "axes('YScale', 'log'); hold on; plot"),
    ):
        assert grade(right).score == 10, right
    python = "import matplotlib.pyplot as plt\ndef fall(t): plt.plot(t, 2 ** -t)"
    assert [grade(python + end, ".py").score for end in ("", "; plt.yscale('log')")] == [0, 10]


def test_a_python_script_that_plots_is_graded_like_any_other(grader):
    grade = grader("y = twice(n)", "y = 2 * n;", [Case(3.0), Case(4.0)], script=True)
    head = "import matplotlib.pyplot as plt\n"
    for wrong in "y = 3 * n\nplt.plot(y)\nplt.show()", "plt.plot(n)\ny = 2 * m":
        verdict = grade(head + wrong, ".py")
        assert verdict.score == 0
        assert not any(note.kind.holds_grade for note in verdict.notes), wrong
    for right in "line, = plt.plot(n)\ny = 2 * line.get_ydata()[0]", "y = 2 * n\nplt.plot([], y)":
        assert grade(head + right, ".py").score == 10, right
