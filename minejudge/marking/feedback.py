"""What a student is told. It never holds a repair, a hidden case or another student's name."""

import json
from collections.abc import Iterator

from minejudge.results.model import Report, StudentMark
from minejudge.results.solution import SolutionResult
from minejudge.views import words
from minejudge.views.boards import boards


def feedback_for(student: StudentMark, result: SolutionResult | None) -> str:
    given = student.teachers_mark
    comment = (
        [f"Your teacher adds: {given.comment}"] if given and given.is_used and given.comment else []
    )
    if result is None and student.score is not None:
        mark = f"Mark:    {student.score} of {student.out_of}, given by your teacher"
        return words.safe("\n".join([mark, *comment])) + "\n"
    if result is None:
        return words.safe(f"No mark yet. {words.sentence(student.message)}\n")
    lines = [f"File:    {student.file}", f"Verdict: {result.verdict.words} ({result.verdict})"]
    lines += [f"Mark:    {student.score} of {student.out_of}", *comment]
    if student.late:
        lines.append("It was handed in late.")
    if student.most:
        lines += ["", *(_part(student, name) for name in student.parts)]
    if result.grade.total and "does_not_load" not in student.parts:
        lines += ["", f"It passes {result.grade.passed} of {result.grade.total} stored cases."]
        if student.hidden_total:
            lines.append(
                f"It passes {student.hidden_passed} of {student.hidden_total} hidden cases."
            )
    return words.safe("\n".join([*lines, *_about_the_code(result)])) + "\n"


def _about_the_code(result: SolutionResult) -> Iterator[str]:
    if shown := result.shown:
        yield from ["", words.board_heading(result, shown), "", boards(shown).plain]
    if paragraphs := words.about_the_failure(result):
        yield from ["", *(paragraph.plain for paragraph in paragraphs)]
    if notes := words.notes(result):
        yield from ["", *notes]


def _part(student: StudentMark, name: str) -> str:
    points = student.parts[name]
    amount = f"{points:5g} of {student.most[name]:g}" if name in student.most else f"{points:+5g}"
    return f"  {words.PARTS_OF_A_MARK[name]:46}{amount}"


def to_gradescope(report: Report) -> str:
    """Write Gradescope's results. With no mark there is no score, so that no zero is recorded."""
    [student] = report.students
    text = feedback_for(student, report.solution(student.student))
    if student.score is None:
        return json.dumps({"output": text, "tests": []}, indent=1) + "\n"
    mark = student.score
    test = {"name": "Minesweeper", "score": mark, "max_score": student.out_of, "output": text}
    results = {"score": mark, "output": text, "tests": [test | {"visibility": "visible"}]}
    return json.dumps(results, indent=1) + "\n"
