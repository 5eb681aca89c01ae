"""Numbers and findings in words, the same in every view."""

import re
from collections import Counter
from collections.abc import Sequence

from minejudge.kata.board import dimensions, plural
from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Row, Summary
from minejudge.results.model import Counterexample, Failure, SolutionResult

_UNPRINTABLE = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def safe(text: str) -> str:
    """Users' text with control characters spelled out, so that no terminal or parser obeys them."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return safe(text).replace("\n", "\\n").replace("\t", "\\t")


def duration(seconds: float) -> str:
    units = (("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9))
    unit, length = next((each for each in units if seconds >= each[1]), units[-1])
    return f"{figure(seconds / length)} {unit}"


def figure(value: float) -> str:
    """About three significant digits, and never an exponent."""
    return f"{value:,.{0 if value >= 99.95 else 1 if value >= 9.995 else 2}f}"


def span(low: float, high: float) -> str:
    (first, first_unit), (last, last_unit) = duration(low).split(), duration(high).split()
    return (
        f"{first}-{last} {last_unit}"
        if first_unit == last_unit
        else f"{duration(low)}-{duration(high)}"
    )


def megabytes(size: int | None) -> str:
    return "-" if size is None else f"{size / 2**20:,.1f} MB"


def verdict(result: SolutionResult) -> str:
    return (
        result.verdict.words if result.graded or result.verdict is not Verdict.AC else "Not graded"
    )


def tally(results: Sequence[SolutionResult]) -> str:
    counts = Counter(result.verdict for result in results)
    order = sorted(counts, key=lambda each: (each is not Verdict.AC, each.rank))
    parts = ", ".join(f"{counts[each]} {each.words.lower()} ({each})" for each in order)
    return f"{plural(len(results), 'solution')}: {parts}"


def size_and_click(failure: Failure) -> str:
    return f"{dimensions(failure.board)}, click {list(failure.click)}"


def smallest(found: Counterexample) -> str:
    size = size_and_click(found)
    return {
        "proven": f"Smallest failing board: {size} (proven: no smaller board fails)",
        "proven_fresh": f"Smallest failing board: {size} (proven: no smaller fresh board fails)",
        "found": f"Smallest failing board found: {size}",
    }[found.smallest]


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (text[-1:] not in ".?" and "\n" not in text)


def change(row: Row) -> str:
    if row.ratio is None or row.change == "same":
        return row.change
    return _times(row.ratio)


def _times(ratio: float) -> str:
    return f"{figure(max(ratio, 1 / ratio))}x {'slower' if ratio > 1 else 'faster'}"


def summary(each: Summary) -> str:
    if each.old_verdict is None or each.new_verdict is None:
        return "new" if each.new_verdict else "not in the new run"
    parts = [f"verdict {each.old_verdict} -> {each.new_verdict}"] * each.verdict_changed
    boards = each.faster + each.slower + each.same
    if each.ratio is None:
        parts.append("no times to compare")
    elif boards == each.same:
        parts.append(f"no significant change on {plural(boards, 'board')}")
    else:
        parts.append(f"{each.faster} faster, {each.slower} slower, {each.same} same")
        parts.append(f"{_times(each.ratio)} overall")
    return "; ".join([*parts, "source changed" if each.source_changed else "same source"])
