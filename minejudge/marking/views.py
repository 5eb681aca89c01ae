"""A class's marks in the terminal and as CSV, and each student's feedback.

Feedback never holds a repair, a hidden case or another student's name.
"""

import html
import json
import re

from rich.text import Text

from minejudge.kata.english import plural
from minejudge.kata.verdict import Verdict
from minejudge.results import summary
from minejudge.results.model import Report, SolutionResult, StudentMark
from minejudge.views import words
from minejudge.views.boards import boards
from minejudge.views.exports import table
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_skipped

COLUMNS = ("student", "file", "language", "verdict", "score", "late", "mistake", "message", "id")
LATE = {True: "yes", False: "no", None: "unknown"}
BAR = 30  # The length of the longest bar, in characters.


FEEDBACK_OPENS = "Feedback for "
PARTS = {
    "mine_click": "A click on a mine",
    "digits": "Counting the mines round a cell",
    "flood": "The flood",
    "stopping": "Stopping at digits",
    "edges": "Edges and shapes",
    "midgame": "Mid-game boards",
    "not_accepted": "Some other board goes wrong",
    "only_a_slip": "Given back, as a small change makes it right",
    "late": "Handed in late",
    "teacher": "Changed by your teacher",
}
_A_DEVICE_ON_WINDOWS = re.compile(
    r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³]|con(?:in|out)\$) *(?:\.|$)"
)


def show_marks(out: Terminal, report: Report) -> None:
    out.table(["student", ">mark", "verdict", "late", "mistake"], map(_row, report.students))
    out.say()
    for student in report.students:
        if student.had_rivals and not student.review:
            out.say(f"{words.one_line(student.student)}: {student.choice}.", "dim", hang=2)
    show_skipped(out, [(skipped.path, skipped.reason) for skipped in report.skipped])
    if report.missing_guards:
        out.say(words.missing_guards(report.missing_guards), "yellow", hang=2)
    scale = "" if report.students[0].out_of == 100 else ", in hundredths of the total"
    out.say(f"\nMarks of {plural(len(report.students), 'student')}{scale}", "bold")
    counts = summary.spread(report)
    most = max(band.students for band in counts)
    for label, students in counts:
        out.verbatim(f"{label:>8} {students:4}  {'#' * -(-BAR * students // most)}".rstrip())
    if mistakes := summary.mistakes(report)[: summary.COMMONEST]:
        out.say("\nCommonest mistakes", "bold")
        for label, makers in mistakes:
            out.say(f"{len(makers):4}  {label}", hang=6)


def show_review(out: Terminal, report: Report) -> None:
    if groups := summary.alike(report):
        out.say("\nThe same code, apart from names, comments and layout", "bold")
        for names in groups:
            out.say(words.one_line(", ".join(names)), indent=2, hang=2)
        out.say(words.ALIKE_BY_NATURE, "dim", indent=2)
    to_look_at = [student for student in report.students if student.review]
    out.say(
        f"\nTo look at: {plural(len(to_look_at), 'student') if to_look_at else 'nobody'}", "bold"
    )
    for student in to_look_at:
        out.say(
            words.one_line(f"{student.student}: {'; '.join(student.review)}."),
            "yellow",
            indent=2,
            hang=2,
        )


def _row(student: StudentMark) -> list[str | Text]:
    style = (
        "yellow" if student.verdict is None else "green" if student.verdict is Verdict.AC else "red"
    )
    return [
        student.student,
        "-" if student.score is None else str(student.score),
        Text(
            student.verdict or "not graded",
            style,
        ),
        {True: "late", False: "", None: "unknown"}[student.late],
        student.mistake or "",
    ]


def to_csv(report: Report) -> str:
    """Write the marks as CSV, with the byte-order mark that Excel needs to read accented names."""
    rows = [
        [{"late": LATE[student.late]}.get(name, getattr(student, name)) for name in COLUMNS]
        for student in report.students
    ]
    return "\ufeff" + table(COLUMNS, rows)


def feedback_files(report: Report) -> dict[str, str]:
    """Write a text for each student, under a file name that every system allows."""
    results = {result.name: result for result in report.solutions}
    files: dict[str, str] = {}
    taken = set()
    for student in report.students:
        stem = re.sub(r'[\\/:*?"<>|\0-\x1f]', "_", student.student).strip(". ")[:60] or "student"
        stem = f"_{stem}" if _A_DEVICE_ON_WINDOWS.match(stem) else stem
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        opening = f"{FEEDBACK_OPENS}{words.one_line(student.student)}\n\n"
        files[f"{stem}.txt"] = opening + feedback(student, results.get(student.student))
    return files


def feedback(student: StudentMark, result: SolutionResult | None) -> str:
    if result is None and student.score is not None:
        return f"Mark:    {student.score} of {student.out_of}, given by your teacher\n"
    if result is None:
        return words.safe(f"No mark yet. {words.sentence(student.message)}\n")
    lines = [f"File:    {student.file}", f"Verdict: {result.verdict.words} ({result.verdict})"]
    lines.append(f"Mark:    {student.score} of {student.out_of}")
    if student.late:
        lines.append("It was handed in late.")
    if student.most:
        lines += ["", *(_part(student, name) for name in student.parts)]
    if result.total:
        lines += ["", f"It passes {result.passed} of {result.total} stored cases."]
    if student.hidden_total:
        lines.append(f"It passes {student.hidden_passed} of {student.hidden_total} hidden cases.")
    if shown := result.shown:
        lines += ["", words.board_heading(result, shown), "", boards(shown).plain]
    if findings := words.findings(result):
        lines += ["", *(finding.plain for finding in findings)]
    if notes := words.notes(result):
        lines += ["", *notes]
    return words.safe("\n".join(lines)) + "\n"


def _part(student: StudentMark, name: str) -> str:
    points = student.parts[name]
    amount = f"{points:5g} of {student.most[name]:g}" if name in student.most else f"{points:+5g}"
    return f"  {PARTS[name]:46}{amount}"


def as_comment(student: StudentMark, result: SolutionResult | None) -> str:
    """Write a student's feedback as HTML, which is how Moodle reads a comment."""
    text = html.escape(feedback(student, result), quote=False)
    return f"<pre>Feedback from minejudge\n{text}</pre>"


def to_gradescope(report: Report) -> str:
    """Write Gradescope's results. With no mark there is no score, so that no zero is recorded."""
    [student] = report.students
    text = feedback(student, report.solution(student.student))
    if student.score is None:
        return json.dumps({"output": text, "tests": []}, indent=1) + "\n"
    mark = student.score
    test = {"name": "Minesweeper", "score": mark, "max_score": student.out_of, "output": text}
    results = {"score": mark, "output": text, "tests": [test | {"visibility": "visible"}]}
    return json.dumps(results, indent=1) + "\n"
