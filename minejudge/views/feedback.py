"""What each student is told. It never holds a repair, a hidden case or another student's name."""

import html
import json
import re

from minejudge.results.model import Report, SolutionResult, StudentMark
from minejudge.views import words
from minejudge.views.boards import boards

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
_FOR_THE_COMMAND_LINE = re.compile(r"(?:, or| To) pick (?:another|it)\b.*::.*")
_A_DEVICE_ON_WINDOWS = re.compile(
    r"(?i)(?:con|prn|aux|nul|(?:com|lpt)[0-9¹²³]|con(?:in|out)\$) *(?:\.|$)"
)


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
    if result is None and student.score is not None:
        return f"Mark:    {student.score} of {student.out_of}, given by your teacher\n"
    if result is None:
        return words.safe(f"No mark yet. {words.sentence(student.message)}\n")
    lines = [f"File:    {student.file}", f"Verdict: {words.verdict(result)} ({result.verdict})"]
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
    return _FOR_THE_COMMAND_LINE.sub("", words.safe("\n".join(lines))) + "\n"


def _part(student: StudentMark, name: str) -> str:
    points = student.parts[name]
    amount = f"{points:5g} of {student.most[name]:g}" if name in student.most else f"{points:+5g}"
    return f"  {PARTS[name]:46}{amount}"


def as_comment(student: StudentMark, result: SolutionResult | None) -> str:
    """Moodle takes a comment for HTML."""
    text = html.escape(feedback(student, result), quote=False)
    return f"<pre>Feedback from minejudge\n{text}</pre>"


def to_gradescope(report: Report) -> str:
    """With no score at all where there is no mark, so that no zero is recorded."""
    [student] = report.students
    text = feedback(student, report.solution(student.student))
    if student.score is None:
        return json.dumps({"output": text, "tests": []}, indent=1) + "\n"
    mark = student.score
    test = {"name": "Minesweeper", "score": mark, "max_score": student.out_of, "output": text}
    results = {"score": mark, "output": text, "tests": [test | {"visibility": "visible"}]}
    return json.dumps(results, indent=1) + "\n"
