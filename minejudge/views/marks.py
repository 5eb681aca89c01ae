"""A class's marks, for the teacher: in the terminal and for a spreadsheet."""

from rich.text import Text

from minejudge.kata.english import plural
from minejudge.kata.verdict import Verdict
from minejudge.results import glance
from minejudge.results.model import Report, StudentMark
from minejudge.views import words
from minejudge.views.exports import table
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_skipped

COLUMNS = ("student", "file", "language", "verdict", "score", "late", "mistake", "message", "id")
LATE = {True: "yes", False: "no", None: "unknown"}
BAR = 30  # Characters.


def show_marks(out: Terminal, report: Report) -> None:
    out.table(["student", ">mark", "verdict", "late", "mistake"], map(_row, report.students))
    out.say()
    for each in report.students:
        if each.had_rivals and not each.review:
            out.say(f"{words.one_line(each.student)}: {each.choice}.", "dim", hang=2)
    show_skipped(out, [(each.path, each.reason) for each in report.skipped])
    if report.missing_guards:
        out.say(words.missing_guards(report.missing_guards), "yellow", hang=2)
    scale = "" if report.students[0].out_of == 100 else ", in hundredths of the total"
    out.say(f"\nMarks of {plural(len(report.students), 'student')}{scale}", "bold")
    counts = glance.spread(report)
    most = max(each.students for each in counts)
    for label, students in counts:
        out.verbatim(f"{label:>8} {students:4}  {'#' * -(-BAR * students // most)}".rstrip())
    if mistakes := glance.mistakes(report)[: glance.COMMONEST]:
        out.say("\nCommonest mistakes", "bold")
        for label, makers in mistakes:
            out.say(f"{len(makers):4}  {label}", hang=6)


def show_review(out: Terminal, report: Report) -> None:
    if groups := glance.alike(report):
        out.say("\nThe same code, apart from names, comments and layout", "bold")
        for names in groups:
            out.say(words.one_line(", ".join(names)), indent=2, hang=2)
        out.say(words.ALIKE_BY_NATURE, "dim", indent=2)
    to_look_at = [each for each in report.students if each.review]
    out.say(
        f"\nTo look at: {plural(len(to_look_at), 'student') if to_look_at else 'nobody'}", "bold"
    )
    for each in to_look_at:
        out.say(
            words.one_line(f"{each.student}: {'; '.join(each.review)}."), "yellow", indent=2, hang=2
        )


def _row(each: StudentMark) -> list[str | Text]:
    style = "yellow" if each.verdict is None else "green" if each.verdict is Verdict.AC else "red"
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
