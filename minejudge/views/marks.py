"""A class's marks: for the terminal, a spreadsheet, each student, and Gradescope."""

import json
import re

from rich.text import Text

from minejudge.kata.english import plural
from minejudge.results import glance
from minejudge.results.model import Report, SolutionResult, StudentMark
from minejudge.views import words
from minejudge.views.boards import boards
from minejudge.views.exports import table
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_skipped

COLUMNS = ("student", "file", "language", "verdict", "score", "late", "mistake", "message")
LATE = {True: "yes", False: "no", None: "unknown"}
FEEDBACK_OPENS = "Feedback for "
BAR = 30  # Characters.
_A_DEVICE_ON_WINDOWS = re.compile(
    r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³]|con(?:in|out)\$) *(?:\.|$)"
)


def show_marks(out: Terminal, report: Report) -> None:
    out.table(["student", ">mark", "verdict", "late", "mistake"], map(_row, report.students))
    out.say()
    if doubtful := [
        each.student for each in report.students if each.verdict and each.needs_the_teacher
    ]:
        names = words.one_line(", ".join(doubtful))
        out.say(
            f"Look at {names}: refused by a compiler that is older than LeetCode's.",
            "yellow",
            hang=2,
        )
    for each in report.students:
        if each.verdict is None or each.had_rivals or each.caveat:
            out.say(
                f"{words.one_line(each.student)}: {each.caveat or each.choice or each.message}.",
                "dim",
                hang=2,
            )
    show_skipped(out, [(each.path, each.reason) for each in report.skipped])
    if report.missing_guards:
        out.say(words.missing_guards(report.missing_guards), "yellow", hang=2)
    out.say(f"\nMarks of {plural(len(report.students), 'student')}", "bold")
    counts = glance.spread(report)
    most = max(each.students for each in counts)
    for label, students in counts:
        out.verbatim(f"{label:>8} {students:4}  {'#' * -(-BAR * students // most)}".rstrip())
    if mistakes := glance.mistakes(report)[: glance.COMMONEST]:
        out.say("\nCommonest mistakes", "bold")
        for label, makers in mistakes:
            out.say(f"{len(makers):4}  {label}", hang=6)


def _row(each: StudentMark) -> list[str | Text]:
    style = "yellow" if each.verdict is None else "green" if each.score == 100 else "red"
    return [
        each.student,
        "-" if each.score is None else str(each.score),
        Text(
            (each.verdict or "not graded") + (" (an older version)" if each.caveat else ""), style
        ),
        {True: "late", False: "", None: "unknown"}[each.late],
        each.mistake or "",
    ]


def to_csv(report: Report) -> str:
    """With a byte-order mark, without which Excel would misread accented and Chinese names."""
    rows = [
        [{"late": LATE[each.late]}.get(name, getattr(each, name)) for name in COLUMNS]
        for each in report.students
    ]
    return "\ufeff" + table(COLUMNS, rows)


def feedback_files(report: Report) -> dict[str, str]:
    """A text for each student, under a name that any system allows."""
    results = {result.name: result for result in report.solutions}
    files: dict[str, str] = {}
    taken = set()
    for each in report.students:
        stem = re.sub(r'[\\/:*?"<>|\0-\x1f]', "_", each.student).strip(". ")[:60] or "student"
        stem = f"_{stem}" if _A_DEVICE_ON_WINDOWS.match(stem) else stem
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        opening = f"{FEEDBACK_OPENS}{words.one_line(each.student)}\n\n"
        files[f"{stem}.txt"] = opening + feedback(each, results.get(each.student))
    return files


def feedback(student: StudentMark, result: SolutionResult | None) -> str:
    if result is None:
        return words.safe(f"No mark yet. {words.sentence(student.message)}\n")
    lines = [f"File:    {student.file}", f"Verdict: {words.verdict(result)} ({result.verdict})"]
    lines.append(f"Mark:    {student.score} of 100")
    if student.late:
        lines.append("It was handed in late.")
    if result.total:
        lines += ["", f"It passes {result.passed} of {result.total} stored cases."]
    if student.hidden_total:
        lines.append(f"It passes {student.hidden_passed} of {student.hidden_total} hidden cases.")
    if shown := result.shown:
        lines += ["", words.board_heading(result, shown), "", boards(shown).plain]
    if result.message:
        lines += ["", words.sentence(result.message)]
    if result.story:
        lines.append(words.sentence(result.story))
    lines += [f"Line {each.line} {each.did}: {each.source_line}" for each in result.clues]
    if result.source_line and not result.clues:
        lines.append(f"Line {result.line}: {result.source_line}")
    lines += [f"The compiler warns of line {each.line}: {each.did}." for each in result.warnings]
    if result.diagnosis:
        lines.append(words.sentence(f"likely mistake: {result.diagnosis}"))
    if notes := words.notes(result):
        lines += ["", *notes]
    return words.safe("\n".join(lines)) + "\n"


def to_gradescope(report: Report) -> str:
    """With no score at all where there is no mark, so that no zero is recorded."""
    [student] = report.students
    text = feedback(student, report.solution(student.student))
    if student.score is None:
        return json.dumps({"output": text, "tests": []}, indent=1) + "\n"
    mark = student.score
    test = {"name": "Minesweeper", "score": mark, "max_score": 100, "output": text}
    results = {"score": mark, "output": text, "tests": [test | {"visibility": "visible"}]}
    return json.dumps(results, indent=1) + "\n"
