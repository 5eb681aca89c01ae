"""The wording of results, which is the same in every view."""

import re
import shlex
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from minejudge.files.workspace import shown
from minejudge.kata.board import area, dimensions, shape
from minejudge.kata.cases import GENERATED
from minejudge.kata.english import figure, listed, plural
from minejudge.kata.mistakes import MistakeKind
from minejudge.kata.rules import why_not_standard
from minejudge.kata.verdict import Verdict
from minejudge.results.grade import Failure, Grade
from minejudge.results.model import Report, StudentMark
from minejudge.results.solution import Explanation, SolutionResult
from minejudge.runner.limits import MAX_RECORDED_CELLS

_UNPRINTABLE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
MAX_TYPED_CELLS = 400  # A larger board is not written into a command.
ALIKE_BY_NATURE = "Short solutions to one kata are alike by nature. This changes no mark."
THE_SAME_CODE = "The same code, apart from names, imports, comments and layout"
RULE_NAMES = {
    "mine_click": "mine click",
    "digits": "digits",
    "flood": "flood",
    "stopping": "stopping",
    "edges": "edges",
    "midgame": "mid-game",
}
PARTS_OF_A_MARK = {
    "cases": "The cases that pass",
    "mine_click": "A click on a mine",
    "digits": "Counting the mines round a cell",
    "flood": "The flood",
    "stopping": "Stopping at digits",
    "edges": "Edges and shapes",
    "midgame": "Mid-game boards",
    "not_accepted": "Some other board goes wrong",
    "does_not_load": "It had to be mended before it would run",
    "only_a_slip": "Given back, as a small change makes it right",
    "late": "Handed in late",
    "teacher": "Changed by the teacher",
}


def safe(text: str) -> str:
    """Spell out the control characters in users' text, so that no terminal or parser obeys them."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return safe(text).replace("\n", "\\n").replace("\t", "\\t")


def parts_of(name: str) -> list[str]:
    """Split a long name at the places where a line may break."""
    return re.split(r"(?<=[_/\\ ])(?=[^_/\\ ])", name) if len(name) > 14 else [name]


def sentence(text: str) -> str:
    is_closed = text[-1:] in ".?" or "\n" in text
    return text[:1].upper() + text[1:] + ("" if is_closed else ".")


def on_one_board(result: SolutionResult) -> str:
    return "Right on this board" if result.is_accepted else result.verdict.words


def notes(result: SolutionResult) -> list[str]:
    return (
        [sentence(result.grade.caveat), *result.notes]
        if result.grade.caveat
        else list(result.notes)
    )


class Paragraph(NamedTuple):
    """One thing that the judge says about a failure."""

    kind: Literal["message", "story", "code", "warning", "hint", "progress"]
    text: str  # For a line of code: what it did, if that is known.
    line: int | None = None  # For a line of code, or a warning.
    code: str = ""

    @property
    def plain(self) -> str:
        """The finding as one line of plain text."""
        if self.kind != "code":
            return self.text
        return f"Line {self.line} {self.text}".rstrip() + f": {self.code}"


def about_the_failure(result: SolutionResult) -> list[Paragraph]:
    """List what there is to say about a failure. Every view words a failure from this list."""
    grade, explanation = result.grade, result.explanation
    found = [Paragraph("message", sentence(grade.message))] if grade.message else []
    if explanation.story and not any(clue.is_the_story for clue in explanation.clues):
        found.append(Paragraph("story", story(result)))
    found += [
        Paragraph("code", clue.did, clue.line, clue.source_line)
        for clue in explanation.clues
        if grade.verdict is not Verdict.CE  # The compiler's message has quoted the line.
    ]
    if result.source_line and not explanation.clues:
        found.append(Paragraph("code", "", result.line, result.source_line))
    for warning in explanation.warnings:
        if not (warning.is_the_diagnosis and explanation.diagnosis):
            text = sentence(f"warning: on line {warning.line}, {warning.did}")
            found.append(Paragraph("warning", text, warning.line))
    if explanation.diagnosis:
        found.append(Paragraph("hint", sentence(f"likely mistake: {explanation.diagnosis}")))
    if grade.rules_met is not None:
        found.append(Paragraph("progress", progress(grade.rules_met, explanation)))
    return found


def story(result: SolutionResult) -> str:
    return sentence(result.explanation.story) if result.explanation.story else ""


def progress(rules_met: Sequence[str], explanation: Explanation) -> str:
    """Say in one line which of the kata's rules already work."""
    met = [name for rule, name in RULE_NAMES.items() if rule in rules_met]
    if len(met) == len(RULE_NAMES):
        return "Every rule works on ordinary small boards."
    has_no_flood = explanation.has_no_flood and explanation.mistake != MistakeKind.NO_FLOOD.id
    unwritten = " The flood is not written yet." * (has_no_flood and "flood" not in rules_met)
    return (
        f"Works so far: {', '.join(met)}." if met else "No rule works on every board yet."
    ) + unwritten


def account_of(student: StudentMark) -> list[tuple[str, str]]:
    """Tell the teacher how a mark came about, as labels and amounts that add up to it."""
    parts = dict(student.parts)
    if "only_a_slip" not in parts:
        return [(PARTS_OF_A_MARK.get(name, name), points_for(name, student)) for name in parts]
    after = [name for name in ("late", "teacher") if name in parts]
    rows = [("It is right once it is repaired", f"{student.out_of:g}")]
    rows += [(sentence(slip.why), f"{-slip.cost:+g}") for slip in student.slips]
    repaired = sum(points for name, points in parts.items() if name not in after)
    if rest := round(repaired - student.out_of + sum(slip.cost for slip in student.slips), 2):
        rows.append(("Rounded down, and kept below a full mark", f"{rest:+g}"))
    return rows + [(PARTS_OF_A_MARK[name], points_for(name, student)) for name in after]


def points_for(part: str, student: StudentMark) -> str:
    points = student.parts[part]
    return f"{points:g} of {student.most[part]:g}" if part in student.most else f"{points:+g}"


def date(report: Report) -> str:
    return report.datetime[:16].replace("T", " ")


def notes_by_text(results: Sequence[SolutionResult]) -> dict[str, list[str]]:
    """Map each note on an accepted solution to the names of the solutions that have it."""
    names: dict[str, list[str]] = {}
    for result in results:
        if result.is_accepted:
            for note in notes(result):
                names.setdefault(note, []).append(result.name)
    return names


def tally(report: Report) -> str:
    counts, ungraded = (
        Counter(result.verdict for result in report.solutions),
        report.without_a_verdict,
    )
    order = sorted(counts, key=lambda verdict: (verdict is not Verdict.AC, verdict.rank))
    parts = [f"{counts[verdict]} {verdict.words.lower()} ({verdict})" for verdict in order]
    parts += [f"{len(ungraded)} with no verdict"] if ungraded else []
    return f"{plural(counts.total() + len(ungraded), 'solution')}: {', '.join(parts)}"


def size_and_click(failure: Failure) -> str:
    return f"{dimensions(failure.board)}, click {list(failure.click)}"


def board_heading(result: SolutionResult, failure: Failure) -> str:
    size = size_and_click(failure)
    if not (
        result.grade.counterexample and (result.grade.sweep or result.grade.size)
    ):  # No others were searched.
        return f'Case "{one_line(failure.case)}" ({size})'
    return {
        "proven": f"Smallest failing board: {size} (proven: no smaller board fails)",
        "proven_fresh": f"Smallest failing board: {size} (proven: no smaller fresh board fails)",
        "found": f"Smallest failing board found: {size}",
    }[result.grade.counterexample.smallest]


def score(grade: Grade) -> str | None:
    """Say how many stored cases pass, and name the one that decides the verdict."""
    if not grade.failure or grade.passed == grade.total:
        return None
    count = f"Passes {grade.passed} of {grade.total} stored cases"
    if grade.not_run:
        ran = grade.total - grade.not_run
        count = f"Passes {grade.passed} of the {ran} stored cases that ran, out of {grade.total}"
    is_shown = grade.shown and grade.shown.case == grade.failure.case and not grade.sweep
    if is_shown or grade.failure.case == GENERATED:
        return f"{count}."
    return f'{count}; fails "{one_line(grade.failure.case)}".'


def quoted(word: str) -> str:
    """Quote a word for the user's shell. cmd.exe needs double quotes."""
    if sys.platform != "win32":
        return shlex.quote(word)
    return word if re.fullmatch(r"[\w.:/\\-]+", word) else f'"{word}"'


def path_argument(result: SolutionResult) -> str:
    """Write the PATH to type for this solution, from the current folder."""
    _, sign, pick = result.name.partition("::")
    return quoted(one_line(shown(Path(result.file.path)) + sign + pick))


def place(result: SolutionResult, line: int) -> str:
    """Cite a line as `path:line`, which editors and terminals turn into a link."""
    return f"{one_line(shown(Path(result.file.path)))}:{line}"


def graded_as(result: SolutionResult) -> str:
    """Write the arguments with which `grade`, `try` and `explain` meet this result's failure."""
    return path_argument(result) + (f" --size {result.grade.size}" if result.grade.size else "")


def looking_at(failure: Failure) -> str:
    """Word the offer of `try --html`. Its page has steps only if the board can be recorded."""
    if area(failure.board) > MAX_RECORDED_CELLS:
        return "To see the whole board"
    return "To step through this board"


def follow_up(result: SolutionResult) -> tuple[str, list[str]]:
    """Return the commands that follow up a failure, after a phrase that says what they are for."""
    failure, arguments = result.shown, graded_as(result)
    if failure is None:
        return "To find a smaller board that fails", [
            f"grade {arguments}"
        ] if result.grade.size else []
    is_extended = not result.grade.size and why_not_standard(failure.position)
    if result.grade.is_found_by_grade and not is_extended:
        commands = [f"try {arguments} --html steps.html", f"explain {arguments}"]
        return f"{looking_at(failure)}, or to search for the faulty line", commands
    if area(failure.board) <= MAX_TYPED_CELLS:
        board = f"{'/'.join(failure.board)} --click {failure.click[0]},{failure.click[1]}"
        return looking_at(failure), [f"try {path_argument(result)} {board} --html steps.html"]
    size = max(shape(failure.board))
    return "To search for such a board, and keep it", [
        f"fuzz {path_argument(result)} --size {size} --save"
    ]


def missing_guards(names: Sequence[str]) -> str:
    return f"This system has no guard for {listed(names)}: see docs/limits.md."


def relative(ratio: float | None) -> str:
    return f"{figure(ratio)}x" if ratio else "-"


def growth(result: SolutionResult) -> list[str]:
    """Describe the growth that most families show, and then the exceptions."""
    alike: dict[str, list[str]] = {}
    for family, phrase in result.timing.growth_words.items():
        alike.setdefault(phrase, []).append(family)
    usual = [
        phrase
        for phrase, names in alike.items()
        if 2 * len(names) > len(result.timing.growth_words)
    ]
    return usual + [
        f"on {', '.join(alike[phrase])}: {phrase}" for phrase in alike if phrase not in usual
    ]
