"""Verdicts for other programs: JUnit XML for CI, CSV for a spreadsheet."""

import csv
import io
import os
from collections.abc import Sequence
from xml.etree import ElementTree

from minejudge.kata.verdict import Verdict
from minejudge.results.model import Report
from minejudge.results.solution import SolutionResult
from minejudge.results.store import flattened
from minejudge.views.words import about_the_failure, safe

COLUMNS = (
    *("name", "verdict", "passed", "total", "message", "diagnosis", "path"),
    *("sweep_run", "sweep_total", "sweep_complete", "language", "line", "mistake"),
)


def to_junit(report: Report) -> str:
    """Write JUnit XML, with one test case for each solution. One with no verdict is an error."""
    results, ungraded = report.solutions, report.without_a_verdict
    counts = {
        "tests": str(len(results) + len(ungraded)),
        "failures": str(sum(not result.is_accepted for result in results)),
        "errors": str(len(ungraded)),
    }
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name="minejudge")
    for result in results:
        names = {
            "classname": "minejudge",
            "name": safe(result.name),
            "file": safe(result.file.path),
        }
        case = ElementTree.SubElement(suite, "testcase", names)
        if result.verdict is not Verdict.AC:
            message = safe(f"{result.verdict.words}: {result.grade.full_message}")
            failure = ElementTree.SubElement(
                case, "failure", type=result.verdict.value, message=message
            )
            failure.text = safe(_details(result))
        if result.shown and result.shown.output:
            ElementTree.SubElement(case, "system-out").text = safe(result.shown.output)
        if result.is_accepted and result.grade.caveat:
            ElementTree.SubElement(case, "system-err").text = result.grade.caveat
    for file in ungraded:
        names = {"classname": "minejudge", "name": safe(file.name), "file": safe(file.path)}
        case = ElementTree.SubElement(suite, "testcase", names)
        ElementTree.SubElement(case, "error", type="no verdict", message=safe(file.reason))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _details(result: SolutionResult) -> str:
    lines = [f"{result.grade.passed} of {result.grade.total} cases passed"]
    lines += [paragraph.plain for paragraph in about_the_failure(result)]
    if found := result.shown:
        boards = {"board": found.board, "expected": found.expected, "actual": found.actual}
        lines += [f"case: {found.case}", f"click: {list(found.click)}"]
        lines += [f"{title}: {'/'.join(board)}" for title, board in boards.items() if board]
        lines.append(found.traceback)
    return "\n".join(filter(None, [*lines, *result.notes]))


def to_csv(report: Report) -> str:
    """Write a row for each solution. One with no verdict has the reason as its message."""
    rows = list(map(_fields, report.solutions))
    for file in report.without_a_verdict:
        rows.append({"name": file.name, "path": os.path.abspath(file.path), "message": file.reason})
    return table(COLUMNS, [[row.get(column) for column in COLUMNS] for row in rows])


def _fields(result: SolutionResult) -> dict[str, object]:
    fields = flattened(result) | {"message": result.grade.full_message}
    if result.grade.sweep:
        fields |= {"sweep_run": result.grade.sweep.run, "sweep_total": result.grade.sweep.total}
    if result.grade.sweep and result.is_accepted:  # Any other sweep ends at its first failure.
        fields["sweep_complete"] = "yes" if result.grade.sweep.is_complete else "no"
    return fields


def table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    """Format a cell, with an apostrophe before text that a spreadsheet would run as a formula."""
    text = "" if value is None else safe(str(value))
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith("\t")
    return f"'{text}" if is_formula else text
