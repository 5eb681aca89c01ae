"""Verdicts for other programs: JUnit XML for CI, CSV for a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from xml.etree import ElementTree

from minejudge.kata.verdict import Verdict
from minejudge.results.model import SolutionResult
from minejudge.views.words import safe

COLUMNS = ("name", "verdict", "passed", "total", "message", "diagnosis", "path")


def to_junit(results: Sequence[SolutionResult]) -> str:
    """One test case for each solution."""
    failed = [result for result in results if result.verdict is not Verdict.AC]
    counts = {"tests": str(len(results)), "failures": str(len(failed)), "errors": "0"}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name="minejudge")
    for result in results:
        names = {"classname": "minejudge", "name": safe(result.name), "file": safe(result.path)}
        case = ElementTree.SubElement(suite, "testcase", names)
        if result.verdict is not Verdict.AC:
            message = safe(f"{result.verdict.words}: {result.message}")
            failure = ElementTree.SubElement(
                case, "failure", type=result.verdict.value, message=message
            )
            failure.text = safe(_details(result))
        if result.failure and result.failure.output:
            ElementTree.SubElement(case, "system-out").text = safe(result.failure.output)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _details(result: SolutionResult) -> str:
    lines = [f"{result.passed} of {result.total} cases passed", result.diagnosis or ""]
    if found := result.counterexample or result.failure:
        boards = {"board": found.board, "expected": found.expected, "actual": found.actual}
        lines += [f"case: {found.case}", f"click: {list(found.click)}"]
        lines += [f"{title}: {'/'.join(board)}" for title, board in boards.items() if board]
        lines.append(found.traceback)
    return "\n".join(filter(None, [*lines, *result.notes]))


def to_csv(results: Sequence[SolutionResult]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    writer.writerows([_cell(getattr(result, column)) for column in COLUMNS] for result in results)
    return text.getvalue()


def _cell(value: object) -> str:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    text = "" if value is None else safe(str(value))
    return (
        "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text[:1] == "\t" else text
    )
