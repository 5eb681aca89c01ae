"""Undoing what copying and pasting does to code. Every line stays in its place."""

import re

from minejudge.languages.language import CleanUp

_TYPOGRAPHY = {
    **dict.fromkeys("\u2018\u2019\u201a\u2032", "'"),
    **dict.fromkeys("\u201c\u201d\u201e\u2033", '"'),
    **dict.fromkeys("\u2013\u2212", "-"),
    **dict.fromkeys("\u00a0\u2002\u2003\u2009\u202f", " "),
    **dict.fromkeys("\u200b\ufeff", ""),
    "\u3000": "  ",
}
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|nbsp|[lr][sd]quo|#\d{2,4}|#x[0-9a-fA-F]{2,4});")
_NUMBERED = re.compile(r"[ \t]*+(\d{1,5})(?!\d)([.:)|]|[ \t]*+[|\u2502])?")
_PROMPT = re.compile(r"[ \t]*+(?:>>>|\.\.\.:?|In \[\d+\]:)(?: |$)")
_STARTS_A_DEFINITION = re.compile(r"(?m)^[ \t]*+(?:>>>|In \[\d+\]:) (?:def|class) ")
_MIN_NUMBERED = 4


def retyped(text: str) -> str:
    """Replace curly quotes, long dashes and special spaces with those of a keyboard."""
    return text.translate(str.maketrans(_TYPOGRAPHY))


def without_html_escapes(text: str) -> str:
    import html

    return _ENTITY.sub(lambda entity: html.unescape(entity[0]).replace("\n", " "), text)


def without_prompts(text: str) -> str:
    """Remove `>>>` prompts and their output, if something is defined at such a prompt."""
    if not _STARTS_A_DEFINITION.search(text):
        return text
    lines = []
    for line in text.split("\n"):
        prompt = _PROMPT.match(line)
        lines.append(line[prompt.end() :] if prompt else "")
    return "\n".join(lines)


def without_quotation_marks(text: str) -> str:
    """Remove the `>` before each line of code that is quoted as in an e-mail."""
    if not re.search(r"(?m)^(?:> ?)++ *+(?:def|class|function|var|public) ", text):
        return text
    return re.sub(r"(?m)^(?:> ?)++", "", text)


def without_line_numbers(text: str) -> str:
    """Take the numbers off each run of lines that count upwards."""
    lines = text.split("\n")
    for run in _numbered_runs(lines):
        # The gap after a number is the least that any line has: the rest of it is indentation.
        rests = {at: lines[at][end:] for at, end in run.items()}
        columns = [end + _gap(rests[at]) for at, end in run.items() if rests[at].strip()]
        gaps = [_gap(rest) for rest in rests.values() if rest.strip()]
        aligned = _is_left_aligned(lines, run, min(columns, default=0))
        for at, rest in rests.items():
            lines[at] = lines[at][min(columns) :] if aligned else rest[min(gaps, default=0) :]
    return "\n".join(lines)


def _numbered_runs(lines: list[str]) -> list[dict[int, int]]:
    """Find runs of lines that count upwards. Each maps a line's index to where its number ends."""
    runs: list[dict[int, int]] = []
    due = None
    for at, line in enumerate(lines):
        if found := _NUMBERED.match(line):
            if int(found[1]) != due:
                runs.append({})
            runs[-1][at] = found.end()
            due = int(found[1]) + 1
        elif line.strip() and not (due and _NUMBERED.fullmatch(lines[at - 1].rstrip())):
            due = None  # But a number may stand on a line of its own, above its code.
    return [run for run in runs if len(run) >= _MIN_NUMBERED]


def _is_left_aligned(lines: list[str], run: dict[int, int], column: int) -> bool:
    """Whether short numbers are padded behind, as in `9  x` above `10 y`."""
    ends = {end for at, end in run.items() if lines[at][end:].strip()}
    if len(ends) < 2 or max(ends) > column or any("\t" in lines[at][:column] for at in run):
        return False
    indents = [_gap(lines[at][column:]) for at in run if lines[at][column:].strip()]
    return all(indent % 2 == 0 for indent in indents)


def _gap(text: str) -> int:
    return len(text) - len(text.lstrip(" \t\u00a0"))


CLEAN_UPS = (
    CleanUp("Read its HTML entities as the signs they stand for.", without_html_escapes),
    CleanUp("Read without its line numbers.", without_line_numbers),
    CleanUp("Read without its prompts and their output.", without_prompts),
    CleanUp("Read without the > before its lines.", without_quotation_marks),
    CleanUp("Read with the quotes, dashes and spaces of a keyboard.", retyped, is_local=True),
)
