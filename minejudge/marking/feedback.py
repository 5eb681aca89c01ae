"""What a student is told. It never holds a repair, a hidden case or another student's name."""

import json

from minejudge.results.model import Report, SolutionResult, StudentMark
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
    if result.total and "does_not_load" not in student.parts:
        lines += ["", f"It passes {result.passed} of {result.total} stored cases."]
        if student.hidden_total:
            lines.append(
                f"It passes {student.hidden_passed} of {student.hidden_total} hidden cases."
            )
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
