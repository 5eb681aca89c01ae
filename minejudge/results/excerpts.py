"""The code round the lines that a failure cites. A report keeps it, as the file may change."""

import re

from minejudge.results.model import SolutionResult

CONTEXT = 2  # Lines on either side.
MOST_CITED = 12
MOST_COLUMNS = 300

_CITATION = re.compile(r"\b[Ll]ines? (\d{1,7}(?:(?:, | and )\d{1,7})*)")


def cited_lines(result: SolutionResult) -> list[int]:
    lines = [result.line or 0, *(each.line for each in (*result.clues, *result.warnings))]
    for words in result.story, result.diagnosis, result.message[:1000]:
        for numbers in _CITATION.findall(words or ""):
            lines += map(int, re.findall(r"\d+", numbers))
    return list(dict.fromkeys(filter(None, lines)))[:MOST_CITED]


def excerpt(result: SolutionResult, code: str) -> tuple[tuple[int, str], ...]:
    lines = code.rstrip().split("\n") if code.strip() else []
    near = {n for each in cited_lines(result) for n in range(each - CONTEXT, each + CONTEXT + 1)}
    kept = sorted(number for number in near if 1 <= number <= len(lines))
    return tuple((number, lines[number - 1].expandtabs(4)[:MOST_COLUMNS]) for number in kept)
