"""The message for a file that does not compile: every error that does not follow from another."""

from collections.abc import Sequence

from minejudge.kata.english import plural
from minejudge.languages.language import Language
from minejudge.runner.outcome import StoppedError, cannot_load
from minejudge.syntax.outline import Block, Diagnostic
from minejudge.syntax.trees import walk

MAX_SHOWN = 12


def independent(
    diagnostics: Sequence[Diagnostic], text: str, language: Language
) -> list[Diagnostic]:
    """Keep the first error, and each later one that stands by itself, one for each line.

    After a syntax error a compiler may lose its way. So in a block that does not parse, a later
    error is kept only if the parser finds a separate flaw on its line.
    """
    first, *later = diagnostics
    kept = {first.line: first}
    blocks = {line: block for block in language.blocks(text) for line in block.lines}
    flawed = _lines_with_a_flaw(text, language) if later else set()
    lost_in: set[Block] = set()
    for diagnostic in diagnostics:
        block = blocks.get(diagnostic.line or 0)
        if block and (block not in lost_in or diagnostic.line in flawed):
            kept.setdefault(diagnostic.line, diagnostic)
        if block and block.error:
            lost_in.add(block)
        if block and block.is_unclosed:  # All that follows is read as part of this block.
            break
    return list(kept.values())


def _lines_with_a_flaw(text: str, language: Language) -> set[int]:
    """Find the lines that have a syntax error of their own, which is not about braces."""
    flaws = (node for node in walk(language.parse(text)) if node.is_error or node.is_missing)
    return {
        node.start_point.row + 1
        for node in flaws
        if node.start_point.row == node.end_point.row
        and {"{", "}"}.isdisjoint(part.type for part in walk(node))
    }


def as_refusal(errors: Sequence[Diagnostic], text: str, advice: str = "") -> StoppedError:
    """Make the verdict CE out of errors that each have a line, quoting those lines."""
    lines, parts, cited = text.split("\n"), list[str](), list[int]()
    for error in errors[:MAX_SHOWN]:
        line = min(error.line or 1, len(lines))
        word = "Line" if parts else "line"
        parts.append(f"{word} {line}: {error.words}\n    {lines[line - 1].strip()[:200]}")
        cited += filter(None, [line, error.related_line])
    if len(errors) > MAX_SHOWN:
        parts.append(f"and {plural(len(errors) - MAX_SHOWN, 'more error')}")
    message = "\n".join(filter(None, [*parts, advice]))
    return cannot_load(message, cited[0], related_lines=tuple(cited[1:]))
