"""The wording of a comparison, which the terminal and the page share."""

from collections.abc import Iterator, Sequence
from enum import Enum
from math import ceil, log10

from minejudge.kata.english import figure, plural
from minejudge.kata.families import FAMILIES, SMALL_OPENING, title
from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Comparison, Doubt, Row, Summary

CORRECTED = "Corrected for the machine's speed in each run, so not simply new over old."
DOUBTS = {
    Doubt.NOISE: "the times scatter too much",
    Doubt.FEW_ROUNDS: "there were too few rounds",
    Doubt.BUSY: "it waits for threads or processes of its own, and the machine was busy",
    Doubt.COLD: "the machine was busy for one of the two, which leaves caches cold",
    Doubt.METHOD: "the two were timed by different methods",
}


class Outcome(Enum):
    """What became of one solution, the most urgent first. The value is a heading."""

    WORSE = "Worse"
    MIXED = "Faster on some boards, slower on others"
    BETTER = "Better"
    NOT_COMPARED = "Not compared"
    UNSURE = "Cannot tell on some boards"
    SAME = "No significant change"
    RESTORED = "Back to an earlier version"
    REWORDED = "Changed only in comments or layout"
    UNCHANGED = "Unchanged"
    NEW = "New"
    UNGRADED = "No verdict in the new run"
    GONE = "Not in the new run"

    @property
    def is_news(self) -> bool:
        """Whether a solution needs a sentence of its own, and not just its name in a list."""
        return list(Outcome).index(self) <= list(Outcome).index(Outcome.SAME)


def outcome_of(summary: Summary, rows: Sequence[Row]) -> Outcome:
    if summary.new_verdict is None:
        return Outcome.UNGRADED if summary.lacks_a_verdict else Outcome.GONE
    return Outcome.NEW if summary.old_verdict is None else _outcome_of_both(summary, rows)


def _outcome_of_both(summary: Summary, rows: Sequence[Row]) -> Outcome:
    if summary.is_worse:
        return Outcome.MIXED if summary.faster and not summary.no_longer_accepted else Outcome.WORSE
    now_accepted = summary.verdict_changed and summary.new_verdict is Verdict.AC
    if summary.faster or now_accepted or any(row.was_unfinished for row in rows):
        return Outcome.BETTER
    if summary.is_the_same_code and not summary.verdict_changed:
        if summary.changed_in_between:
            return Outcome.RESTORED
        return Outcome.REWORDED if summary.source_changed else Outcome.UNCHANGED
    if summary.ratio is None:
        return Outcome.NOT_COMPARED
    return Outcome.UNSURE if summary.inconclusive else Outcome.SAME


def by_outcome(comparison: Comparison) -> dict[Outcome, list[Summary]]:
    """Sort every solution of a comparison into one group, with the most urgent group first."""
    groups: dict[Outcome, list[Summary]] = {outcome: [] for outcome in Outcome}
    for summary in comparison.solutions:
        groups[outcome_of(summary, comparison.rows_of(summary))].append(summary)
    return {outcome: group for outcome, group in groups.items() if group}


def shown_rows(comparison: Comparison, summary: Summary) -> list[Row]:
    """List a solution's rows, without the boards that only one side was asked to run."""
    rows = comparison.rows_of(summary)
    return [row for row in rows if row.ratio or row.unfinished or row.was_unfinished]


def has_changed(row: Row) -> bool:
    """Whether a row shows a real difference. No other ratio is printed."""
    return row.change in ("faster", "slower")


def has_an_interval(row: Row) -> bool:
    """Whether a row's interval is worth showing. One between two timing methods means nothing."""
    return row.ratio is not None and row.doubt is not Doubt.METHOD


def decimal(ratio: float | None) -> str:
    """Write a ratio with two places, or with as many as show it to be more than 0."""
    return f"{ratio:.{max(2, ceil(-log10(ratio)))}f}" if ratio else "-"


def interval(row: Row) -> str:
    return f"{decimal(row.low)}-{decimal(row.high)}"


def board_of(row: Row) -> str:
    return title(row.family, row.size)


def times(ratio: float) -> str:
    return f"{_factor(ratio)} {'slower' if ratio > 1 else 'faster'}"


def _factor(ratio: float) -> str:
    return f"{figure(max(ratio, 1 / ratio))}x"


def change(comparison: Comparison, row: Row) -> str:
    """Word one row in two or three words."""
    now = "" if comparison.is_of_two_files else "now "
    if row.unfinished:
        return f"{now}{row.unfinished}"
    if row.was_unfinished:
        return "only it finishes" if comparison.is_of_two_files else "now finishes"
    if row.doubt:
        return "cannot tell"
    return row.change if row.ratio is None or row.change == "same" else times(row.ratio)


def sentence_on(comparison: Comparison, summary: Summary) -> str:
    """Say all that there is to say about one solution, the worst first."""
    rows, outcome = comparison.rows_of(summary), outcome_of(summary, comparison.rows_of(summary))
    if not outcome.is_news:
        return outcome.value.lower()
    parts = [*_on_the_verdict(comparison, summary), *_on_finishing(comparison, rows)]
    parts += _on_speed(summary, rows)
    if summary.ratio is None and not (summary.is_worse or any(row.was_unfinished for row in rows)):
        parts.append(f"its speed was not compared, as {_why_not_compared(comparison, summary)}")
    if summary.source_changed is False and not comparison.is_of_two_files:
        parts.append("its source is the same")
    against = summary.baseline not in ("", comparison.old) and summary.ratio
    return "; ".join(parts) + (f" (against {summary.baseline})" if against else "")


def _on_the_verdict(comparison: Comparison, summary: Summary) -> list[str]:
    assert summary.new_verdict
    verdict = summary.new_verdict.words.lower()
    if comparison.is_of_two_files:
        return [] if summary.new_verdict is Verdict.AC else [f"not accepted ({verdict})"]
    if summary.no_longer_accepted:
        return [f"no longer accepted ({verdict})"]
    changed = f"verdict {summary.old_verdict} -> {summary.new_verdict}"
    return [changed] if summary.verdict_changed else []


def _on_finishing(comparison: Comparison, rows: Sequence[Row]) -> list[str]:
    phrases = ("no longer finishes", "now finishes")
    if comparison.is_of_two_files:
        phrases = ("does not finish", "is the only one to finish")
    groups = [row for row in rows if row.unfinished], [row for row in rows if row.was_unfinished]
    return [
        f"{phrase} {board_of(group[0]) if len(group) == 1 else plural(len(group), 'board')}"
        for phrase, group in zip(phrases, groups, strict=True)
        if group
    ]


def _on_speed(summary: Summary, rows: Sequence[Row]) -> list[str]:
    timed = [row for row in rows if row.ratio]
    floods = [row for row in timed if row.family != SMALL_OPENING]
    openings = [row for row in timed if row.family == SMALL_OPENING]
    changes = [_on_floods(alike, len(floods)) for alike in _by_direction(floods)]
    for alike in _by_direction(openings):
        most = max(alike, key=_size_of_the_change)
        changes.append(f"{times(most.ratio or 1)} on a small opening ({board_of(most)})")
    return ([", ".join(changes)] if changes else []) + _on_the_rest(summary, timed)


def _on_the_rest(summary: Summary, timed: Sequence[Row]) -> list[str]:
    """Word the boards on which no change was shown."""
    parts = []
    if same := [row for row in timed if row.change == "same" and not row.doubt]:
        ruled_out = ceil(100 * max(row.detectable or 1 for row in same) - 100 - 1e-9)
        parts.append(f"no change beyond {ruled_out}% on {plural(len(same), 'board')}")
    if summary.inconclusive:
        why = " or ".join(DOUBTS[doubt] for doubt in summary.doubts)
        parts.append(f"cannot tell on {plural(summary.inconclusive, 'board')}, as {why}")
    return parts


def _by_direction(rows: Sequence[Row]) -> Iterator[list[Row]]:
    return filter(
        None, ([row for row in rows if row.change == word] for word in ("slower", "faster"))
    )


def _on_floods(alike: Sequence[Row], compared: int) -> str:
    """Word the flood boards that changed in one direction, by the least and the most change."""
    least, *_, most = sorted([*alike, alike[0]], key=_size_of_the_change)
    if len(alike) == 1:
        return f"{times(most.ratio or 1)} on {board_of(most)}"
    kind = "floods" if all(row.family in FAMILIES for row in alike) else "your boards"
    which = kind if len(alike) == compared else f"{len(alike)} of {compared} {kind.split()[-1]}"
    ends = (f"{_factor(row.ratio or 1)} on {board_of(row)}" for row in (least, most))
    return f"{most.change} on {which} (from {' to '.join(ends)})"


def _size_of_the_change(row: Row) -> float:
    return max(row.ratio or 1, 1 / (row.ratio or 1))


def _why_not_compared(comparison: Comparison, summary: Summary) -> str:
    if summary.new_verdict is not Verdict.AC:
        return "only accepted solutions are timed"
    if summary.old_verdict is not Verdict.AC:
        return "the other failed" if comparison.is_of_two_files else "it was not accepted before"
    return "the two runs have no board in common"
