"""The ``pyported`` command. Each subcommand is the ``command`` of the module named after it."""

import atexit
import gc
import importlib
import io
import os
import signal
import sys
import traceback
from functools import partial
from typing import Any

import click

from pyported.errors import PyportedError

# Modules and syntax trees are many objects, and no garbage. Python's 700 would scan them often.
_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000
# Listed here so that --help imports none of them.
COMMANDS = {
    "fit": "Fit a regularized linear or logistic model to a data file.",
    "check": "Check one student's code and name the mistake.",
    "grade": "Grade a class, from the LMS download to the gradebook.",
    "migrate": "Translate Octave code to NumPy, checked against Octave.",
    "verify": "Check Python that anyone wrote against its Octave original.",
    "init": "Draft an assignment from your own solutions.",
    "validate": "Test an assignment's tests.",
    "pack": "Build a student handout or a Gradescope autograder.",
    "doctor": "Say what this machine has and how to get what is missing.",
}


class CouldNotRun(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"pyported.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Windows would give a pipe its legacy code page, and not every console has θ.
            encoding = "utf-8" if sys.platform == "win32" else None
            sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
        _end_as_ctrl_c_does(ctx)
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # or Python would scan them all as it ends
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(130)  # click's own 1 would say that the work was done
        except BrokenPipeError:
            raise
        except PyportedError as error:
            raise CouldNotRun(str(error)) from error
        except MemoryError as error:
            raise CouldNotRun(f"this needs more memory than there is. {error}") from error
        except OSError as error:
            raise CouldNotRun(_explained(error)) from error
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:
            if isinstance(error, RuntimeError) and isinstance(error.__context__, OSError):
                # Before Python 3.13, this is how ``Path.resolve`` reports a link that loops.
                raise CouldNotRun(_explained(error.__context__)) from error
            traceback.print_exc()  # Python's own status, 1, would say that the work was done
            raise CouldNotRun("pyported failed: please report the lines above") from error


def _explained(error: OSError) -> str:
    place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
    return f"{place}{error.strerror or error}"


def _end_as_ctrl_c_does(ctx: click.Context) -> None:
    """Clean up after `kill`, `timeout` or a closed terminal. An ignored signal stays ignored."""
    for ending in signal.Signals:
        if ending.name in ("SIGTERM", "SIGHUP") and signal.getsignal(ending) == signal.SIG_DFL:
            signal.signal(ending, signal.default_int_handler)
            ctx.call_on_close(partial(signal.signal, ending, signal.SIG_DFL))


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pyported")
def main() -> None:
    """Migrate, cross-check and autograde Octave/MATLAB coursework.

    Exit status: 0 all good; 1 done, and something differs or failed; 2 it could not be done.
    """
