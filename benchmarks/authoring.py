"""Take other courses' functions from solutions to a graded class, with no edit after ``init``.

    python -m benchmarks.authoring CORPUS [own|ours]

CORPUS holds the repositories named below, as ``owner+name``. Their code runs only in the sandbox.
The last word takes only the courses with their own drivers, or only those with ours.
"""

import ctypes
import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from runpy import run_path

from pyported.assignments import load_assignment
from pyported.assignments.reference import Reference
from pyported.runners import Call, Runner
from pyported.values.text import octave_literal

SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Course:
    folder: str
    own_drivers: tuple[str, ...] = ()
    our_driver: str = ""  # for functions that the course never calls, or only from the keyboard


COURSES = [
    Course(
        "NJHale+math-391",
        (
            "testGauss.m",
            "hholderQRTest.m",
            "matrixPractice.m",
            "numericIntegralTest.m",
            "testSolveTriDiag.m",
        ),
    ),
    Course("dinosoft+UFLDL", ("checkNumericalGradient.m",)),
    Course("dinosoft+UFLDL/stackedae_exercise", ("checkStackedAECost.m",)),
    Course(
        "NJHale+math-391",
        our_driver="""A = [4 -1 1; -1 5 2; 1 2 6]; b = [1; 2; 3];
            [x, k] = jacobi(A, b, 1e-8, 200); [x, k] = gaussSeidel(A, b, 1e-8, 200);
            [Q, R] = gramSchmidtQR([1 2; 3 5; 4 1]); centeredLaplacian(1, 0.5, 2, 3, 3);""",
    ),
    Course("realrajeshrk+DSP-lab-Matlab/Filter", our_driver="partidft(partdft([1 3 2 5 4]));"),
    Course(
        "aduo122+PA-Exact-Inference-Release",
        our_driver="""A = struct("var", [1 2], "card", [2 3], "val", [0.3 0.7 0.1 0.9 0.6 0.4]);
            B = struct("var", [2 3], "card", [3 2], "val", [0.2 0.5 0.3 0.8 0.1 0.1]);
            FactorMarginalization(FactorProduct(A, B), 2);""",
    ),
]

# Right answers by other means, where a few lines give one.
OTHER_ANSWERS = {
    "Gauss": "x = A \\ b;",
    "solveSystem": "x = tril(L) \\ b;",
    "solveTriDiag": "u = (diag(a(2:n), -1) + diag(b) + diag(c(1:n-1), 1)) \\ r;",
    "tridiagonal": "tri = full(spdiags(repmat([l d r], n, 1), -1:1, n, n));",
    "numericIntegral": "y = integral(@(z) z.^n ./ (z + 5), 0, 1, 'AbsTol', 1e-13);",
    "relativeError": "err = abs(1 - b / a);",
    "jacobi": "x = 0 * b; for its = 1:max, d = (b - A*x) ./ diag(A); x += d;"
    " if norm(d) < tol, break; end; end",
    "gaussSeidel": "x = 0 * b; for its = 1:max, d = tril(A) \\ (b - A*x); x += d;"
    " if norm(d) < tol, break; end; end",
    "gramSchmidtQR": "R = chol(A' * A); Q = A / R;",
    "partdft": "y = fft(xn);",
    "partidft": "y = ifft(xk);",
    "IndexToAssignment": "c = cell(size(D)); [c{:}] = ind2sub(D, I(:)); A = [c{:}];",
    "AssignmentToIndex": "c = num2cell(A, 1); I = sub2ind(D, c{:});",
    "computeNumericalGradient": "for k = 1:numel(theta), h = 1e-5 * ((1:numel(theta))' == k);"
    " numgrad(k) = (J(theta + h) - J(theta - h)) / 2e-5; end",
}


def pyported(*words: object) -> dict:
    command = [sys.executable, "-m", "pyported", *map(str, words), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def cpu_seconds() -> float:
    """The CPU time of the commands that have ended, with that of their sandboxes. Linux only."""
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1)  # or a sandbox's time goes to process 1
    with suppress(ChildProcessError):
        while True:
            os.wait()
    return sum(os.times()[2:4])


def write_class(hw: Path, students: Path) -> None:
    """One student has the solutions, one other right answers, and one hard-codes the driver's."""
    assignment = load_assignment(hw)
    with Runner() as runner:
        for function in assignment.functions:
            cases = run_path(str(hw / f"cases/{function.name}.py"))
            call = Call(cases["RECORDED"][0].args, len(function.outputs))
            [values] = Reference(assignment, runner).solve(function, [call])
            pairs = zip(function.outputs, values, strict=True)
            fixed = " ".join(f"{name} = {octave_literal(value)};" for name, value in pairs)
            solution = (hw / f"solutions/{function.name}.m").read_text()
            header = f"function {function.signature}\n"
            other = OTHER_ANSWERS.get(function.name)
            texts = {
                "same": solution,
                "fixed": header + fixed,
                "other": header + other if other else solution,
            }
            for student, text in texts.items():
                (students / student).mkdir(parents=True, exist_ok=True)
                (students / student / f"{function.name}.m").write_text(text)


def measure(corpus: Path, course: Course, work: Path) -> tuple[int, float]:
    """Print a row for each function. Return their number, and the time of init and validate."""
    source, hw = corpus / course.folder, work / "hw"
    drivers = [source / name for name in course.own_drivers]
    if course.our_driver:
        drivers.append(work / "driver.m")
        drivers[-1].write_text(course.our_driver)
    started = cpu_seconds()
    drafted = pyported(
        "init", source, "-o", hw, *(w for path in drivers for w in ("--script", path))
    )
    validated = {each["name"]: each for each in pyported("validate", hw)["functions"]}
    seconds = cpu_seconds() - started
    pyported("pack", hw, "-o", work / "handout")
    write_class(hw, work / "class")
    graded = pyported("grade", work / "class", "-a", hw, "-o", work / "grades")["results"]
    for function in drafted["functions"]:
        name = function["name"]
        passes = {
            result["student"]: [
                p["status"] == "pass" for p in result["parts"] if p["function"] == name
            ]
            for result in graded
        }
        mutation = validated[name]["mutation"]
        is_fair = all(passes["same"] + passes["other"]) and not any(passes["fixed"])
        is_ready = is_fair and not function["to_do"] and not validated[name]["problems"]
        other = ("passes" if all(passes["other"]) else "FAILS") if name in OTHER_ANSWERS else ""
        print(
            f"| `{name}` | {'ours' if course.our_driver else 'own'} "
            f"| {function['fresh']} | {mutation['tried'] - len(mutation['survivors'])}/"
            f"{mutation['tried']} | {other} | {'yes' if is_ready else 'NO'} |",
            flush=True,
        )
    return len(drafted["functions"]), seconds


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[2:] not in ([], ["own"], ["ours"]):
        sys.exit(__doc__)
    print("| Function | Driver | Fresh cases | Changes caught | Other answer | Ready |")
    print("|---|---|---|---|---|---|")
    costs = []
    for course in COURSES:
        if sys.argv[2:] not in ([], ["ours" if course.our_driver else "own"]):
            continue
        with tempfile.TemporaryDirectory() as work:
            costs.append(measure(Path(sys.argv[1]), course, Path(work)))
    functions, seconds = map(sum, zip(*costs, strict=True))
    print(f"\ninit and validate: {seconds / functions:.2f} s of CPU for each function")


if __name__ == "__main__":
    main()
