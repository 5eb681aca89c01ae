"""`report`."""

import os
from pathlib import Path

import click

from minejudge.cli import options, output
from minejudge.files import reading
from minejudge.files.workspace import Workspace, shown
from minejudge.kata.errors import InputError
from minejudge.results import store
from minejudge.results.history import History
from minejudge.timing.choosing import last_report, report_path
from minejudge.timing.compare import compare_with_history


@click.command(short_help="Write a saved report as one offline page.")
@click.argument("which", required=False, metavar="[REPORT]")
@click.option("--html", "html_file", type=options.Output(), help="Default: beside the report.")
@click.pass_obj
def report(workspace: Workspace, /, which: str | None, html_file: Path | None) -> None:
    """Write a saved report, by path or number, as one HTML page. The default is the last."""
    from minejudge.views.page import MARK, render

    path = (report_path(workspace, which) or Path(which)) if which else last_report(workspace)
    current, out = store.load(path), output.terminal(html_file)
    target = html_file or path.with_suffix(".html")
    output.refuse_to_overwrite([target], [path])
    if not html_file and os.path.exists(target):
        is_ours = target.is_file() and MARK in reading.read_text(target, store.MAX_BYTES)
        if not is_ours:
            raise InputError(
                f"{target}: is not a page of ours to replace; choose a name with --html"
            )
    history = History.before(path)
    change = compare_with_history(history, current, path.stem)
    earlier = {each.stem: saved for each, saved in reversed(list(history))}
    output.write(target, render(path.stem, current, change, earlier))
    for message in history.unreadable:
        out.say(f"Left out of the history: {message}", "yellow")
    out.say(f"Wrote {shown(target)}")
