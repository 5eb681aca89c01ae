"""A class's marks in the terminal and as CSV."""

from rich.text import Text

from minejudge.kata.english import plural
from minejudge.kata.verdict import Verdict
from minejudge.marking.mark import Marked
from minejudge.results import summary
from minejudge.results.model import Report, StudentMark
from minejudge.views import words
from minejudge.views.exports import table
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_skipped

COLUMNS = ("student", "file", "language", "verdict", "score", "late", "mistake", "message", "id")
LATE = {True: "yes", False: "no", None: "unknown"}
BAR = 30  # The length of the longest bar, in characters.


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


def show_changes(out: Terminal, marked: Marked) -> None:
    """After a second run, say whose mark is not what it was."""
    students, earlier = marked.report.students, marked.earlier
    if marked.reused:
        unchanged = plural(marked.reused, "student")
        out.say(f"\nNot graded again, as nothing changed: {unchanged}. --fresh grades all.", "dim")
    if not earlier:
        return
    changes = []
    for student in students:
        before = earlier.get(student.student)
        if before is None:
            changes.append(f"{student.student}: new, with {_mark(student)}")
        elif (before.score, before.out_of) != (student.score, student.out_of):
            changes.append(f"{student.student}: {_mark(before)} -> {_mark(student)}")
    out.say(
        f"\nChanged since the last run: {plural(len(changes), 'mark') if changes else 'no mark'}",
        "bold",
    )
    for change in changes:
        out.say(words.one_line(change), indent=2, hang=2)


def _mark(student: StudentMark) -> str:
    if student.score is None:
        return "no mark"
    return str(student.score) if student.out_of == 100 else f"{student.score} of {student.out_of}"


def show_review(out: Terminal, report: Report) -> None:
    if groups := summary.alike(report):
        out.say(f"\n{words.THE_SAME_CODE}", "bold")
        for names in groups:
            out.say(words.one_line(", ".join(names)), indent=2, hang=2)
        out.say(words.ALIKE_BY_NATURE, "dim", indent=2)
    for warning in report.warnings:
        out.say(f"\n{words.one_line(warning)}", "yellow")
    to_look_at = summary.to_look_at(report)
    out.say(
        f"\nTo look at: {plural(len(to_look_at), 'student') if to_look_at else 'nobody'}", "bold"
    )
    for student in to_look_at:
        out.say(
            words.one_line(f"{_with_the_mark(student)}: {'; '.join(student.review)}."),
            "yellow",
            indent=2,
            hang=2,
        )


def _with_the_mark(student: StudentMark) -> str:
    return student.student if student.score is None else f"{student.student} ({student.score})"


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
