"""``pyported fit``."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

import click

from pyported.cli.options import json_option, octave_option, print_json
from pyported.errors import InputError
from pyported.fit.data import read_dataset
from pyported.fit.models import LOGISTIC, choose_model
from pyported.fit.panels import panels
from pyported.fit.solvers import DESCENT_STEPS, Solver
from pyported.fit.study import LARGEST, Fit, Study
from pyported.fit.summary import CrossCheck, summarize
from pyported.report.fit_plot import FORMATS, render
from pyported.report.fit_text import fit_text


@click.command(name="fit")
@click.argument("data", type=click.Path(path_type=Path))
@click.option(
    "--model",
    "model_name",
    type=click.Choice(["logistic", "linear"]),
    help="[default: logistic if y is 0 or 1, else linear]",
)
@click.option(
    "--degree",
    type=click.IntRange(min=0),
    default=1,
    show_default=True,
    help="Use every product of the features up to this degree.",
)
@click.option(
    "--lambda",
    "lambdas",
    type=float,
    multiple=True,
    default=[0.0],
    help="The penalty. Give several to compare them on held-out rows.  [default: 0]",
)
@click.option(
    "--normalize", is_flag=True, help="Penalise each term as if it had been normalised first."
)
@click.option(
    "--solver",
    "solver_name",
    type=click.Choice(["fminunc", "gd", "normal"]),
    default="fminunc",
    show_default=True,
    help="gd is gradient descent; normal, the normal equation, is for linear models.",
)
@click.option("--alpha", type=float, help="gd's learning rate.  [default: a safe one]")
@click.option(
    "--iterations",
    type=click.IntRange(min=1),
    help=f"The most steps that gd may take.  [default: {DESCENT_STEPS}]",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    is_flag=False,
    flag_value="fit.png",
    metavar="[FILE]",
    help="Draw a panel for each penalty, as PNG, SVG, PDF or JPEG.  [FILE: fit.png]",
)
@click.option("--force", is_flag=True, help="Replace the plot's file if it exists.")
@click.option("--cross-check", is_flag=True, help="Run the same fit in Octave and compare.")
@click.option(
    "--decimal", type=click.Choice([".", ","]), help="The decimal mark, if DATA reads both ways."
)
@octave_option
@json_option
def command(
    data: Path,
    model_name: str | None,
    degree: int,
    lambdas: tuple[float, ...],
    normalize: bool,
    solver_name: str,
    alpha: float | None,
    iterations: int | None,
    plot: Path | None,
    force: bool,
    cross_check: bool,
    decimal: str | None,
    octave: str | None,
    as_json: bool,
) -> None:
    """Fit a regularized linear or logistic model to DATA.

    DATA is a table whose last column is y, or a file with the variables X and y.
    Exit status 1 means that a fit did not converge or that Octave's differs.
    """
    if not all(0 <= value < LARGEST for value in lambdas):
        raise click.BadParameter("must be a finite number, 0 or more", param_hint="--lambda")
    if alpha is not None and not 0 < alpha < LARGEST:
        raise click.BadParameter("must be a finite number above 0", param_hint="--alpha")
    if (alpha or iterations) and solver_name != "gd":
        raise click.UsageError("--alpha and --iterations need --solver gd")
    if plot:
        _check_plot_file(plot, force)
    lambdas = tuple(dict.fromkeys(lambdas))

    with _cross_checker(octave) if cross_check else nullcontext() as compare:
        dataset = read_dataset(data, decimal)
        model = choose_model(dataset, model_name)
        if solver_name == "normal" and model is LOGISTIC:
            raise click.UsageError(
                "the normal equation solves only linear models: "
                "use --solver fminunc or gd, or --model linear"
            )
        solver = Solver(solver_name, alpha, iterations or DESCENT_STEPS)
        study = Study(dataset, model, degree, solver, normalize)
        fits = [study.fit(value, cross_validate=len(lambdas) > 1) for value in lambdas]
        checks = [compare(study, fit) if compare else None for fit in fits]

    summary = summarize(study, fits, checks)
    if plot:
        image = render(summary, panels(study, summary), _format_of(plot))
        with plot.open("wb" if force else "xb") as file:
            file.write(image)
        summary["plot"] = str(plot)
    if as_json:
        print_json(summary)
    else:
        click.echo(fit_text(summary) + (f"\n\nWrote {plot}" if plot else ""))
    if any(fit.solution.shortfall for fit in fits) or any(c and not c.agrees for c in checks):
        raise SystemExit(1)


@contextmanager
def _cross_checker(octave: str | None) -> Iterator[Callable[[Study, Fit], CrossCheck]]:
    """Octave starts while Python fits. It runs only our own code, so it needs no sandbox."""
    from pyported.fit.crosscheck import cross_check
    from pyported.runners import Runner

    with Runner(octave, trusted=True) as runner:
        runner.start("octave")
        yield partial(cross_check, runner=runner)


def _format_of(plot: Path) -> str:
    return plot.suffix.lower().removeprefix(".")


def _check_plot_file(plot: Path, force: bool) -> None:
    if _format_of(plot) not in FORMATS:
        raise InputError(f"{plot}: a plot's name must end in .png, .svg, .pdf or .jpg")
    if not plot.parent.is_dir():
        raise InputError(f"{plot}: there is no folder {plot.parent}")
    if plot.exists() and not force:
        raise InputError(f"{plot} already exists: choose another name, or give --force")
