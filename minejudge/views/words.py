"""Findings in words, the same in every view."""

import re
import shlex
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from minejudge.files.workspace import shown
from minejudge.kata.board import dimensions
from minejudge.kata.english import figure, listed, plural
from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Doubt, Row, Summary
from minejudge.results.model import Failure, Report, SolutionResult

_UNPRINTABLE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
CORRECTED = "Corrected for the machine's speed in each run, so not simply new over old."
ALIKE_BY_NATURE = "Short solutions to one kata are alike by nature. This changes no mark."
DOUBTS = {
    Doubt.NOISE: "the times scatter too much",
    Doubt.FEW_ROUNDS: "there were too few rounds",
    Doubt.BUSY: "it waits for threads or processes of its own, and the machine was busy",
    Doubt.COLD: "the machine was busy for one of the two, which leaves caches cold",
    Doubt.METHOD: "the two were timed by different methods",
}


def safe(text: str) -> str:
    """Users' text with control characters spelled out, so that no terminal or parser obeys them."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return safe(text).replace("\n", "\\n").replace("\t", "\\t")


def parts_of(name: str) -> list[str]:
    """Where a line may be broken in it."""
    return re.split(r"(?<=[_/\\ ])(?=[^_/\\ ])", name) if len(name) > 14 else [name]


def sentence(text: str) -> str:
    is_closed = text[-1:] in ".?" or "\n" in text
    return text[:1].upper() + text[1:] + ("" if is_closed else ".")


def verdict(result: SolutionResult) -> str:
    return result.verdict.words + (" (an older version)" if result.caveat else "")


def on_one_board(result: SolutionResult) -> str:
    return "Right on this board" if result.is_accepted else verdict(result)


def notes(result: SolutionResult) -> list[str]:
    return [sentence(result.caveat), *result.notes] if result.caveat else list(result.notes)


class Finding(NamedTuple):
    """One thing that the judge says about a failure."""

    kind: Literal["message", "story", "code", "warning", "hint"]
    text: str  # For a line of code: what it did, if that is known.
    line: int | None = None  # This and `code` are for a line of code only.
    code: str = ""

    @property
    def plain(self) -> str:
        """The finding as one line of plain text."""
        if self.kind != "code":
            return self.text
        return f"Line {self.line} {self.text}".rstrip() + f": {self.code}"


def findings(result: SolutionResult) -> list[Finding]:
    """List what there is to say about a failure. Every view words a failure from this list."""
    found = [Finding("message", sentence(result.message))] if result.message else []
    if result.story:
        found.append(Finding("story", sentence(result.story)))
    found += [Finding("code", clue.did, clue.line, clue.source_line) for clue in result.clues]
    if result.source_line and not result.clues:
        found.append(Finding("code", "", result.line, result.source_line))
    for warning in result.warnings:
        found.append(
            Finding("warning", f"The compiler warns of line {warning.line}: {warning.did}.")
        )
    if result.diagnosis:
        found.append(Finding("hint", sentence(f"likely mistake: {result.diagnosis}")))
    return found


def date(report: Report) -> str:
    return report.datetime[:16].replace("T", " ")


def notes_by_text(results: Sequence[SolutionResult]) -> dict[str, list[str]]:
    """The notes on accepted solutions, each once, with the names of those that it applies to."""
    names: dict[str, list[str]] = {}
    for result in results:
        if result.is_accepted:
            for note in notes(result):
                names.setdefault(note, []).append(result.name)
    return names


def tally(results: Sequence[SolutionResult]) -> str:
    counts = Counter(result.verdict for result in results)
    order = sorted(counts, key=lambda each: (each is not Verdict.AC, each.rank))
    parts = ", ".join(f"{counts[each]} {each.words.lower()} ({each})" for each in order)
    return f"{plural(len(results), 'solution')}: {parts}"


def size_and_click(failure: Failure) -> str:
    return f"{dimensions(failure.board)}, click {list(failure.click)}"


def board_heading(result: SolutionResult, failure: Failure) -> str:
    size = size_and_click(failure)
    if not result.counterexample or not result.sweep:  # Then no other board was searched.
        return f'Case "{one_line(failure.case)}" ({size})'
    return {
        "proven": f"Smallest failing board: {size} (proven: no smaller board fails)",
        "proven_fresh": f"Smallest failing board: {size} (proven: no smaller fresh board fails)",
        "found": f"Smallest failing board found: {size}",
    }[result.counterexample.smallest]


def score(result: SolutionResult) -> str | None:
    """Of the stored cases. It names the deciding one, but says nothing of another board's cells."""
    if not result.failure or result.passed == result.total:
        return None
    count = f"Passes {result.passed} of {result.total} stored cases"
    if result.not_run:
        ran = result.total - result.not_run
        count = f"Passes {result.passed} of the {ran} stored cases that ran, out of {result.total}"
    if result.shown and result.shown.case == result.failure.case and not result.sweep:
        return f"{count}."
    if result.counterexample and result.counterexample.traceback and not result.failure.traceback:
        return f'{count}; the verdict is for a wrong answer to "{one_line(result.failure.case)}".'
    return f'{count}; fails "{one_line(result.failure.case)}".'


def quoted(word: str) -> str:
    """For the user's shell. cmd.exe would keep single quotes."""
    if sys.platform != "win32":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'


def path_argument(result: SolutionResult) -> str:
    """What to type for this solution, from the current folder."""
    _, sign, pick = result.name.partition("::")
    return quoted(one_line(shown(Path(result.path)) + sign + pick))


def missing_guards(names: Sequence[str]) -> str:
    return f"This system has no guard for {listed(names)}: see docs/limits.md."


def relative(ratio: float | None) -> str:
    return f"{figure(ratio)}x" if ratio else "-"


def change(row: Row) -> str:
    if row.unfinished:
        return f"now {row.unfinished}"
    if row.doubt:
        return "cannot tell"
    if row.ratio is None or row.change == "same":
        return row.change
    return _times(row.ratio)


def has_a_ratio(row: Row) -> bool:
    """One between two methods means nothing."""
    return row.ratio is not None and row.doubt is not Doubt.METHOD


def headline(each: Summary) -> str:
    """The first thing to know of a solution that changed."""
    if each.no_longer_accepted or each.verdict_changed or each.unfinished or not each.ratio:
        return _news(each)[0]
    word, boards = ("slower", each.slower) if each.slower else ("faster", each.faster)
    return f"{word} on {plural(boards, 'board')}, {_times(each.ratio)} overall{_how(each)}"


def _how(each: Summary) -> str:
    return " in a race" if each.is_race else ", corrected for the machine's speed"


def _times(ratio: float) -> str:
    return f"{figure(max(ratio, 1 / ratio))}x {'slower' if ratio > 1 else 'faster'}"


def summary(each: Summary) -> str:
    return "; ".join(_news(each))


def _news(each: Summary) -> list[str]:
    """The worst first."""
    if each.new_verdict is None:
        return ["not in the new run"]
    if each.old_verdict is None:
        return ["new"]
    parts = []
    if each.no_longer_accepted:
        parts.append(f"no longer accepted ({each.new_verdict.words.lower()})")
    elif each.verdict_changed:
        parts.append(f"verdict {each.old_verdict} -> {each.new_verdict}")
    if each.unfinished:
        parts.append(f"no longer finishes {plural(each.unfinished, 'board')}")
    parts += _speed(each)
    parts.append("source changed" if each.source_changed else "same source")
    return parts


def _speed(each: Summary) -> list[str]:
    if each.ratio is None:
        return [] if each.is_worse else [f"no times to compare, as {_why_no_times(each)}"]
    parts = []
    same = each.same - each.inconclusive
    if each.faster or each.slower:
        parts.append(f"{each.faster} faster, {each.slower} slower, {same} same")
        parts.append(f"{_times(each.ratio)} overall{_how(each)}")
    elif same:
        parts.append(f"no significant change on {plural(same, 'board')}")
    if each.inconclusive:
        why = " or ".join(DOUBTS[doubt] for doubt in each.doubts)
        parts.append(f"cannot tell on {plural(each.inconclusive, 'board')}, as {why}")
    return parts


def _why_no_times(each: Summary) -> str:
    if each.new_verdict is not Verdict.AC:
        return "only accepted solutions are timed"
    if each.old_verdict is not Verdict.AC:
        return "it was not accepted before"
    return "no board was timed in both"


def growth(result: SolutionResult) -> list[str]:
    """What most families show, then the exceptions, with those that are alike named together."""
    alike: dict[str, list[str]] = {}
    for family, phrase in result.growth_words.items():
        alike.setdefault(phrase, []).append(family)
    usual = [each for each, names in alike.items() if 2 * len(names) > len(result.growth_words)]
    return usual + [f"on {', '.join(alike[each])}: {each}" for each in alike if each not in usual]
