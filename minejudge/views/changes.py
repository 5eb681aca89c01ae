"""Comparisons in the terminal."""

from collections.abc import Sequence

from rich.text import Text

from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Comparison, Doubt, Row, Summary
from minejudge.views import words
from minejudge.views.terminal import Terminal

_STYLES = {"faster": "green", "slower": "red"}


def show_comparison(out: Terminal, comparison: Comparison, program: str, is_gate: bool) -> None:
    out.say(f"New time over old: {comparison.new} against {comparison.old}", "bold")
    if comparison.rows:
        headings = ["solution", "board", ">ratio", ">95% interval", "change", ">detects"]
        out.table(headings, map(_row, comparison.rows))
        out.say("detects: the smallest change that this data could have shown.\n", "dim")
    _show_summaries(out, comparison, comparison.worst_first())
    if not comparison.settles_anything:
        out.say(_what_to_run(comparison, program), "yellow")
    if is_gate and not comparison.passes_the_gate:
        worse = any(each.is_worse for each in comparison.solutions)
        why = "something got worse" if worse else "nothing could be compared"
        out.say(f"--fail-on-slower: failed, because {why}.", "bold red")


def show_changes(
    out: Terminal, comparison: Comparison | None, unreadable: Sequence[str], program: str
) -> None:
    """The short form, for the end of a run: nothing about solutions that did not take part."""
    for message in unreadable:
        out.say(f"Left out of the comparison: {message}", "yellow")
    if comparison is None:
        return
    present = [each for each in comparison.worst_first() if each.new_verdict]
    out.say(f"\nSince {comparison.old}", "bold")
    _show_summaries(out, comparison, present)
    edited = [each for each in present if each.source_changed and each.ratio]
    if edited:
        out.say("A race against its last version can show a smaller change:", "dim")
        for each in edited[:3]:
            out.verbatim(f"{program} compare {words.quoted(each.solution)}", indent=2)
    elif not comparison.settles_anything:
        out.say(_what_to_run(comparison, program), "dim")


def _what_to_run(comparison: Comparison, program: str) -> str:
    summaries = [each for each in comparison.solutions if each.new_verdict]
    doubts = {doubt for each in summaries for doubt in each.doubts}
    if all(each.new_verdict is not Verdict.AC for each in summaries):
        return f"Nothing could be compared. Once a solution is accepted, run `{program}` again."
    if doubts - {Doubt.METHOD}:
        return f"For a surer answer, race on a quiet machine: `{program} compare NAME`."
    return (
        "Nothing could be compared. Time the same solutions in the same way once more, with "
        f"`{program}` or `{program} bench`."
    )


def _row(row: Row) -> list[str | Text]:
    style = "red" if row.unfinished else _STYLES.get(row.change, "")
    board, change = f"{row.family} {row.size}", Text(words.change(row), style)
    if not words.has_a_ratio(row):
        return [row.solution, board, "-", "-", change, "-"]
    interval = f"{row.low:.2f}-{row.high:.2f}"
    return [row.solution, board, f"{row.ratio:.2f}", interval, change, f"{row.detectable:.2f}x"]


def _show_summaries(out: Terminal, comparison: Comparison, summaries: Sequence[Summary]) -> None:
    for each in summaries:
        text = f"{words.one_line(each.solution)}: {words.summary(each)}"
        if each.baseline not in ("", comparison.old):
            text += f" (against {each.baseline})"
        out.say(text, "red" if each.is_worse else "", indent=2, hang=2)
    for warning in comparison.warnings:
        out.say(f"Warning: {warning}", "yellow", hang=2)
