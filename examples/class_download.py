"""Make up a class's answers to ex2, as Canvas would deliver them, with the gradebook to fill in.

python examples/class_download.py demo-output

Two more students hand in late, and the one whose archive is damaged sends the files by e-mail.
"""

import io
import random
import sys
import zipfile
from pathlib import Path

STUDENTS = 60
LATECOMERS = 2
DAMAGED = 17
WRONG = 0.14  # the chance of a slip at each step

OCTAVE = {
    "sigmoid.m": """\
function g = sigmoid(z)
% {author}
g = {sigmoid};
end
""",
    "costFunction.m": """\
function [J, grad] = costFunction(theta, X, y)
% {author}
m = length(y);
h = sigmoid(X * theta);
J = {cost};
grad = {gradient};
end
""",
    "predict.m": """\
function p = predict(theta, X)
% {author}
p = {predict};
end
""",
    "costFunctionReg.m": """\
function [J, grad] = costFunctionReg(theta, X, y, lambda)
% {author}
m = length(y);
[J, grad] = costFunction(theta, X, y);
rest = {rest};
J = J + {penalty};
grad = grad + lambda / m * rest;
end
""",
}
PYTHON = {
    "ex2.py": """\
# {author}
import numpy as np


def sigmoid(z):
    return {sigmoid}


def cost_function(theta, X, y):
    m = len(y)
    h = sigmoid(X @ theta)
    return {cost}, {gradient}


def predict(theta, X):
    return {predict}


def cost_function_reg(theta, X, y, lambda_):
    m = len(y)
    J, grad = cost_function(theta, X, y)
    rest = {rest}
    return J + {penalty}, grad + lambda_ / m * rest
"""
}
# For each step, the right answer and then wrong ones, each in Octave and in Python.
STEPS = {
    "sigmoid": [
        ("1 ./ (1 + exp(-z))", "1 / (1 + np.exp(-z))"),
        ("1 ./ (1 + exp(z))", "1 / (1 + np.exp(z))"),
    ],
    "cost": [
        (
            "-mean(y .* log(h) + (1 - y) .* log(1 - h))",
            "-np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))",
        ),
        (
            "-sum(y .* log(h) + (1 - y) .* log(1 - h))",
            "-np.sum(y * np.log(h) + (1 - y) * np.log(1 - h))",
        ),
    ],
    "gradient": [
        ("X' * (h - y) / m", "X.T @ (h - y) / m"),
        ("X' * (y - h) / m", "X.T @ (y - h) / m"),
        ("X * (h - y) / m", "X @ (h - y) / m"),
    ],
    "predict": [
        ("sigmoid(X * theta) >= 0.5", "sigmoid(X @ theta) >= 0.5"),
        ("X * theta >= 0.5", "X @ theta >= 0.5"),
        ("zeros(size(X, 1), 1)", "np.zeros(len(X))"),
    ],
    "rest": [("[0; theta(2:end)]", "np.r_[0, theta[1:]]"), ("theta", "theta")],
    "penalty": [
        ("lambda / (2 * m) * sum(rest .^ 2)", "lambda_ / (2 * m) * np.sum(rest**2)"),
        ("lambda / 2 * m * sum(rest .^ 2)", "lambda_ / 2 * m * np.sum(rest**2)"),
    ],
}


def answer(number: int, *, python: bool, wrong: float = WRONG) -> dict[str, bytes]:
    """One student's files, the same on every call and unlike any other student's."""
    rng = random.Random(number)
    steps = {
        step: (rng.choice(forms[1:]) if rng.random() < wrong else forms[0])[python]
        for step, forms in STEPS.items()
    }
    return {
        name: text.format(author=f"student-{number:02}", **steps).encode()
        for name, text in (PYTHON if python else OCTAVE).items()
    }


def hand_in(number: int) -> dict[str, bytes]:
    """The answer, with the mess that every class has."""
    files = answer(number, python=number % 4 == 0)
    if number == DAMAGED:
        return {"ex2.rar": b"Rar!"}
    if number == 23:
        files = answer(number, python=False, wrong=0)
        files["predict-1.m"] = b"function p = predict(theta, X)\np = X * theta < 0;\nend\n"
    if number % 10 == 1:
        files["Sigmoid-1.m"] = files.pop("sigmoid.m")
    if number % 3 == 0:
        return {"ex2.zip": zipped({f"machine-learning-ex2/ex2/{n}": files[n] for n in files})}
    return files


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, contents in files.items():
            archive.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def download(numbers: range, first_attachment: int) -> bytes:
    files = {}
    for number in numbers:
        is_late = number % 13 == 0 or number > STUDENTS
        start = f"student{number:02}{'_LATE' * is_late}_{4000 + number}"
        for name, contents in hand_in(number).items():
            files[f"{start}_{first_attachment + len(files)}_{name}"] = contents
    return zipped(files)


def export(students: int) -> str:
    rows = [f"Student {number:02},{4000 + number},A,\n" for number in range(1, students + 1)]
    return "".join(["Student,ID,Section,ex2 (512)\n", "    Points Possible,,,10.00\n", *rows])


def write_class(folder: Path) -> None:
    everyone = STUDENTS + LATECOMERS
    mailed = folder / "mailed" / str(4000 + DAMAGED)
    mailed.mkdir(parents=True, exist_ok=True)
    for name, contents in answer(DAMAGED, python=False).items():
        (mailed / name).write_bytes(contents)
    (folder / "submissions.zip").write_bytes(download(range(1, STUDENTS + 1), 90000))
    (folder / "canvas-export.csv").write_text(export(STUDENTS))
    (folder / "late.zip").write_bytes(download(range(STUDENTS + 1, everyone + 1), 91000))
    (folder / "later-export.csv").write_text(export(everyone))


if __name__ == "__main__":
    write_class(Path(sys.argv[1] if sys.argv[1:] else "demo-output"))
