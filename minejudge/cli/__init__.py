"""The command line: it parses flags, calls one function and shows the result."""

import gc
import importlib
import sys
from functools import partial
from keyword import iskeyword
from pathlib import Path

import click

from minejudge.cli import output
from minejudge.files.workspace import Workspace, version
from minejudge.kata.errors import InputError, cause_of

DEFAULT = "run"
# The commands under their headings in the help, each with its module and its summary.
# Importing the modules would take longer than all the rest of `--help`.
GROUPS = {
    "Is it right?": {
        "run": ("judging", "Grade, time and save a report (the default)."),
        "grade": ("judging", "Give verdicts, and explain each wrong answer."),
        "new": ("practice", "Start a solution file."),
        "watch": ("practice", "Grade again on every save; --web steps through it too."),
        "try": ("explaining", "Run it on one board, and see each step."),
        "explain": ("explaining", "Find the faulty line, and prove it with a fix."),
        "debug": ("explaining", "Step through a board under pdb."),
        "fuzz": ("practice", "Search at random for a failing board."),
        "cases": ("case_commands", "List, check and add cases."),
    },
    "How fast is it?": {
        "bench": ("timing", "Time solutions on families of large boards."),
        "compare": ("timing", "Say whether a change in speed is real."),
        "history": ("history", "List a solution's versions, and get one back."),
        "profile": ("timing", "Show which lines take the time."),
        "report": ("timing", "Write a saved report as one offline page."),
    },
    "For a class:": {
        "mark": ("marking", "Mark a class: one row and one feedback text a student."),
        "init": ("setup", "Make a workspace of your own, or a handout for students."),
    },
    "More:": {
        "play": ("play", "Play Minesweeper, or let a solution drive it."),
        "selftest": ("setup", "Run the project's own tests."),
    },
}
MODULES = {name: module for group in GROUPS.values() for name, (module, _) in group.items()}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in MODULES if name != "selftest" or ctx.obj.is_checkout]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        module = importlib.import_module(f"{__name__}.{MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name + "_" * iskeyword(cmd_name))
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*MODULES, *ctx.help_option_names, "--version")
        return super().parse_args(ctx, args if named else [DEFAULT, *args])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, group in GROUPS.items():
            names = [name for name in self.list_commands(ctx) if name in group]
            rows = [(f"{name:8}", group[name][1]) for name in names]
            formatter.write_paragraph()
            formatter.write_text(title)
            with formatter.indentation():
                formatter.write_dl(rows)


def _show_version(ctx: click.Context, _: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        print("minejudge", version())
        ctx.exit()


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[COMMAND] [ARGS]...",
    options_metavar="",
)
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
def commands() -> None:
    """Grade and time solutions to the Minesweeper kata (LeetCode 529).

    With no command, `run` grades and times everything in solutions/. A PATH is a file, a folder or
    a solution's name. FILE::NAME or FILE::LINE picks one solution in a file.

    Exit status: 0 all is well, 1 a solution failed, 2 bad usage, a bad file or no verdict.
    """


def main(checkout: Path | None = None) -> None:
    """Run the command line as a program. `checkout` is given when `judge.py` started it."""
    gc.enable()
    gc.set_threshold(100_000)  # Boards are many small tuples with no cycles: collect seldom.
    sys.setswitchinterval(2e-4)  # Workers idle while the threads that feed them wait their turn.
    status = run_command(None, checkout)
    gc.freeze()  # There is no need to collect on the way out.
    sys.exit(status)


def run_command(arguments: list[str] | None, checkout: Path | None = None) -> int:
    """Run one command, turn any error into a message, and return the exit status.

    With None for `arguments`, click takes the program's own, and expands wildcards on Windows.
    """
    output.prepare()
    try:
        searching = partial(output.ProgressBar, "Searching the folder", counting=True, after=0.8)
        workspace = Workspace(checkout or Path.cwd(), checkout is not None, searching)
        status = commands(arguments, workspace.program, obj=workspace, standalone_mode=False)
    except click.ClickException as error:
        error.show()
        status = 2
    except InputError as error:
        status = _refuse(str(error))
    except OSError as error:
        status = _refuse(f"{error.filename}: {cause_of(error)}" if error.filename else str(error))
    except (click.Abort, KeyboardInterrupt):
        status = 130
    except Exception:  # Status 1 would say that a solution failed.
        sys.excepthook(*sys.exc_info())
        status = _refuse("no verdict: that is a fault in minejudge itself")
    return output.finish(status or 0)


def _refuse(message: str) -> int:
    from minejudge.views.words import safe

    print(f"Error: {safe(message)}", file=sys.stderr)
    return 2
