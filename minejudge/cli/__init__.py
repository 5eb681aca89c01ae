"""The command line: one thin module for each group of commands."""

import gc
import importlib
import io
import os
import sys
from pathlib import Path

import click

from minejudge.cli.workspace import Workspace
from minejudge.kata.files import InputError

DEFAULT = "run"
MODULES = {  # Each is imported only when its command is wanted.
    "run": "judging",
    "grade": "judging",
    "bench": "timing",
    "compare": "timing",
    "report": "timing",
    "fuzz": "practice",
    "new": "practice",
    "watch": "practice",
    "cases": "cases",
    "play": "play",
    "init": "setup",
    "selftest": "setup",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in MODULES if name != "selftest" or ctx.obj.is_checkout]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        module = importlib.import_module(f"{__name__}.{MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*MODULES, *ctx.help_option_names)
        return super().parse_args(ctx, args if named else [DEFAULT, *args])


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[COMMAND] [ARGS]...",
    options_metavar="",
)
def commands() -> None:
    """Grade and time solutions to the Minesweeper kata (LeetCode 529).

    With no command, `run` grades and times everything in solutions/. A PATH is a file, a folder or
    a solution's name; FILE::NAME picks a function or class in a file.

    Exit status: 0 all is well, 1 a solution failed, 2 bad usage or a bad file.
    """


def main(checkout: Path | None = None) -> None:
    gc.set_threshold(100_000)  # Boards are many small tuples with no cycles: collect seldom.
    sys.setswitchinterval(0.001)  # Workers idle while the threads that feed them wait their turn.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    workspace = Workspace(checkout or Path.cwd(), is_checkout=checkout is not None)
    try:
        status = commands(prog_name=workspace.program, obj=workspace, standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        status = 2
    except InputError as error:
        from minejudge.views.words import safe

        print(f"Error: {safe(str(error))}", file=sys.stderr)
        status = 2
    except (click.Abort, KeyboardInterrupt):
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        status = 1
    gc.freeze()  # Nor is there any need to collect on the way out.
    sys.exit(status or 0)
