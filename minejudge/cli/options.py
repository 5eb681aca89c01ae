"""Arguments and options that several commands share. What few of them need is imported late."""

import math
import os
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import click

from minejudge.files import case_files, inputs
from minejudge.files.workspace import Workspace
from minejudge.files.writing import real
from minejudge.grading.plan import TOTAL_SECONDS
from minejudge.kata.board import Cell
from minejudge.kata.cases import Case, make_case
from minejudge.kata.errors import InputError, errors_about
from minejudge.kata.families import FAMILIES, MAX_SIZE
from minejudge.languages.registry import LANGUAGES
from minejudge.reading import formats, lookup
from minejudge.reading.discovery import holds_solution
from minejudge.reading.lookup import Chosen
from minejudge.reading.source import Solution

if TYPE_CHECKING:
    from minejudge.files.paste import Paste
    from minejudge.timing.versions import Versions

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

# The judge's own outputs, which may quote a solution without being one.
_OURS = (".csv", ".htm", ".html", ".json", ".xml")


class Seconds(click.FloatRange):
    name = "number of seconds"

    def __init__(self) -> None:
        super().__init__(0, 86_400, min_open=True)

    def convert(
        self, value: float, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        seconds: float = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail(f"{value} is not a number of seconds.", param, ctx)
        return seconds


class Output(click.Path):
    """A file to write, checked before the work is done instead of after."""

    def __init__(self, is_json: bool = False) -> None:
        super().__init__(dir_okay=False)
        self._is_json = is_json

    def convert(
        self,
        value: str | os.PathLike[str],
        param: click.Parameter | None,
        ctx: click.Context | None,
    ) -> Path:
        path = Path(value)
        folder = next(parent for parent in path.absolute().parents if os.path.exists(parent))
        if os.path.isdir(path):
            self.fail(f"{value} is a folder.", param, ctx)
        if why := why_not_writable(path, self._is_json):
            self.fail(f"{value} {why}, and would be overwritten.", param, ctx)
        if not folder.is_dir() or not os.access(path if os.path.exists(path) else folder, os.W_OK):
            self.fail(f"{value} cannot be written.", param, ctx)
        return path


class OptionWithoutRange(click.Option):
    """An option whose help leaves out its range, which nobody comes near."""

    def get_help_extra(self, ctx: click.Context) -> click.types.OptionHelpExtra:
        return {}


def stacked(*decorators: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def gathered(command: Callable[..., T]) -> Callable[..., T]:
    """Pass a command the workspace, and each named tuple that it takes, filled from its flags."""
    kinds = {
        name: kind for name, kind in command.__annotations__.items() if hasattr(kind, "_fields")
    }

    @wraps(command)
    def with_groups(workspace: Workspace, /, **flags: object) -> T:
        for name, kind in kinds.items():
            flags[name] = kind(
                **{field: flags.pop(field) for field in kind._fields if field in flags}
            )
        return command(workspace, **flags)

    return click.pass_obj(with_groups)


def limits(seconds: str = "2", memory: str = "1024") -> Callable[[F], F]:
    return stacked(
        click.option(
            "--time-limit",
            cls=OptionWithoutRange,
            type=Seconds(),
            metavar="SECONDS",
            help=f"For one call; default {seconds}.",
        ),
        click.option(
            "--memory-limit",
            cls=OptionWithoutRange,
            type=click.IntRange(1, 2**24),
            metavar="MB",
            help=f"Resident memory; default {memory}.",
        ),
    )


total_time_limit = click.option(
    "--total-time-limit",
    cls=OptionWithoutRange,
    type=Seconds(),
    metavar="SECONDS",
    help=f"For all of one solution's boards; default {TOTAL_SECONDS:g}.",
)
grading_limits = stacked(limits(), total_time_limit)
size = click.option(
    "--size",
    cls=OptionWithoutRange,
    type=click.IntRange(1, MAX_SIZE),
    metavar="N",
    help="Let boards of up to N x N decide too. The kata stops at 50.",
)


def _to_click(_: click.Context, __: click.Parameter, text: str | None) -> Cell | None:
    found = re.fullmatch(r"[\[( ]*(-?\d{1,9}) *[, ] *(-?\d{1,9})[\]) ]*", text or "")
    if text is not None and not found:
        raise click.BadParameter(f"{text!r} is not a row and a column, such as 0,2.")
    return (int(found[1]), int(found[2])) if found else None


own_boards = stacked(
    click.option(
        "--board",
        "board_files",
        type=click.Path(path_type=Path),
        multiple=True,
        metavar="FILE",
        help="Boards of your own, in place of the families; repeatable.",
    ),
    click.option(
        "--click", "cell", metavar="R,C", callback=_to_click, help="For a --board that has none."
    ),
)


def boards(sizes: str, families: str) -> Callable[[F], F]:
    return stacked(
        click.option(
            "--size",
            "sizes",
            type=click.IntRange(1, MAX_SIZE),
            multiple=True,
            metavar="N",
            help=f"An N x N board; repeatable. Default: {sizes}.",
        ),
        click.option(
            "--family",
            "families",
            type=click.Choice(list(FAMILIES)),
            multiple=True,
            metavar="NAME",
            help=f"One of {', '.join(FAMILIES)}; repeatable. Default: {families}.",
        ),
        own_boards,
    )


paths = click.argument("paths", nargs=-1, metavar="[PATH]...")
as_json = click.option(
    "--json",
    "json_file",
    type=Output(is_json=True),
    help="Write the result as JSON; - prints it alone.",
)
no_save = click.option("--no-save", is_flag=True, help="Do not save a report in reports/.")
cases = click.option(
    "--cases",
    "case_paths",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="FILE_OR_DIR",
    help="Run these cases and nothing else; repeatable.",
)
language = click.option(
    "--language",
    type=click.Choice(list(LANGUAGES)),
    metavar="NAME",
    help=f"Of the stub: {', '.join(LANGUAGES)}. Default: python.",
)
jobs = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Solutions at once; default one a core."
)
strict = click.option("--strict", is_flag=True, help="Let the extended suite decide too.")


def find(workspace: Workspace, texts: Sequence[str], may_show_the_shipped: bool = False) -> Chosen:
    """Find the solutions that some PATHs name, past versions included."""
    if any("@" in text for text in texts):
        return versions(workspace).find(texts)
    return lookup.find(workspace, texts, may_show_the_shipped)


def find_one(workspace: Workspace, text: str) -> Solution:
    return versions(workspace).find_one(text) if "@" in text else lookup.find_one(workspace, text)


def versions(workspace: Workspace) -> "Versions":
    """Make a finder of past versions, whose files last until the command ends."""
    from minejudge.timing.versions import Versions

    return click.get_current_context().with_resource(Versions(workspace))


def why_not_writable(path: Path, is_json: bool = False) -> str | None:
    """Say why no output may go to this path. A source file's name is refused even if it is free.

    `--json` may replace what an earlier `--json` wrote, but no output may replace a saved report.
    """
    if formats.is_code(path) or formats.is_code(real(path)):
        return "is a solution's name"
    return _what_it_holds(path, is_json) if os.path.isfile(path) else None


def _what_it_holds(path: Path, is_json: bool) -> str | None:
    from minejudge.results import store

    if path.suffix.lower() not in _OURS and holds_solution(path):
        return "holds a solution"
    file = real(path)
    if file.parent.name == "reports" and file in store.saved(file.parent):
        return "is a saved report"
    if file.parent.name == "cases" and file.suffix.lower() == ".json":
        return "is a case file"  # Even if it has a slip in it just now.
    with suppress(InputError):
        if not is_json and store.load(path):
            return "is a report"
    with suppress(InputError):
        if case_files.parse(inputs.read_text(path)):
            return "holds cases"
    return None


board = stacked(
    click.argument("board", required=False),
    click.option("--click", "cell", metavar="R,C", callback=_to_click, help="Counted from 0."),
    click.option("--case", "name", metavar="NAME", help="A stored case, or one in BOARD."),
)


def pasted(source: Path, cell: Cell | None = None) -> "Paste":
    """Read the cases in a file or, for `-`, those pasted into the terminal."""
    from minejudge.files import paste

    from_stdin = source == Path("-")
    if from_stdin and sys.stdin.isatty():
        print("Paste, then press Ctrl-D on a new line (Windows: Ctrl-Z, Enter).", file=sys.stderr)
    with errors_about("standard input" if from_stdin else source):
        if from_stdin and sys.__stdin__ is None:
            raise InputError("is closed")
        if from_stdin:
            data = inputs.read_limited(sys.stdin.buffer, paste.MAX_BYTES)
        else:
            data = inputs.read_bytes(source, paste.MAX_BYTES)
        return paste.parse(inputs.decode(data), cell)


class BoardOptions(NamedTuple):
    """BOARD, --click and --case."""

    board: str | None
    cell: Cell | None
    name: str | None

    def case(self, stored: Callable[[], list[Case]]) -> Case | None:
        """Return the case that these describe, or None if none of them was given."""
        from minejudge.files import paste

        board, cell, name = self
        if board is None and name is None:
            if cell:
                raise click.UsageError("--click needs a BOARD or a --case to click on.")
            return None
        if board is None:
            cases = stored()
        elif board == "-" or os.path.exists(board):
            cases = pasted(Path(board), cell).cases
        else:
            with errors_about(f"{board[:60]}: is no file, and as a board"):
                cases = paste.parse(board, cell).cases
        if name is None and len(cases) > 1:
            print(f"Taking the first of {len(cases)} cases; --case names another.", file=sys.stderr)
        case = cases[0] if name is None else _called(name, cases)
        return make_case(case.name, list(case.position.board), list(cell)) if cell else case


def _called(name: str, cases: list[Case]) -> Case:
    exact = [case for case in cases if case.name == name]
    found = exact[:1] or [case for case in cases if name.lower() in case.name.lower()]
    if len(found) == 1:
        return found[0]
    names = [other.name for other in found] or get_close_matches(name, [c.name for c in cases])
    advice = f"did you mean {' or '.join(map(repr, names[:3]))}?" if names else "see `cases list`"
    raise InputError(
        f"--case {name}: {'several cases have' if found else 'no case has'} that name; {advice}"
    )
