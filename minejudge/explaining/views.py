"""One call in the terminal: its boards, what it printed, and the tree of its frames."""

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

from minejudge.explaining.recording.code_map import cells_in_play, cells_of_calls
from minejudge.explaining.recording.tape import THE_BOARD, Frame, Recording
from minejudge.explaining.trying import Tried
from minejudge.kata.board import Cell
from minejudge.languages.language import Language
from minejudge.languages.registry import LANGUAGES
from minejudge.syntax import grammar
from minejudge.views import words
from minejudge.views.boards import boards
from minejudge.views.templating import templates
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_findings
from minejudge.views.words import safe

if TYPE_CHECKING:
    from tree_sitter import Node


MOST_ROWS = 50
DEEPEST_INDENT = 16


Piece = tuple[str, str]  # A style, which may be empty, and a text.

_WORDS = ("true", "false", "none", "null", "this", "auto")
_TYPES = ("primitive_type", "boolean_type", "void_type", "predefined_type")


def show_tried(out: Terminal, tried: Tried, with_steps: bool) -> None:
    result, call = tried.result, tried.call
    verdict = words.on_one_board(result)
    style = "bold green" if result.is_accepted else "bold red"
    out.say(f"{words.one_line(result.name)}: {verdict} ({words.size_and_click(call)})\n", style)
    out.show(boards(call, MOST_ROWS))
    out.say()
    if call.output:
        out.say("It printed:", "dim", indent=2)
        out.verbatim(call.output.removesuffix("\n") + "\n", indent=4)
    if call.traceback:
        out.verbatim(call.traceback + "\n", "red", indent=4)
    if with_steps and tried.recording:
        _show_tree(out, tried.recording)
    if not result.is_accepted:
        show_findings(out, result)
    for note in words.notes(result):
        out.say(note, "dim", indent=2)


def _show_tree(out: Terminal, recording: Recording) -> None:
    seen: set[Frame] = set()
    writers = {step.frame for step in recording.steps if step.writes or step.stray}
    for step in recording.steps:
        frame = step.frame
        indent = "  " * min(frame.depth, DEEPEST_INDENT)
        if frame not in seen:
            seen.add(frame)
            depth = f"[{frame.depth}] " if frame.depth > DEEPEST_INDENT else ""
            out.clipped(indent + depth + signature(frame), "bold" if frame in writers else "dim")
        for writes, where in (step.writes, ""), (step.stray, " on another board"):
            for write in writes:
                done = f"wrote {write.spelt} at {list(write.cell)}{where}"
                out.clipped(f"{indent}  line {step.line} {done}", "cyan")
        for line in step.printed.splitlines():
            out.clipped(f"{indent}  line {step.line} printed: {line}")
    if not recording.is_complete:
        out.say(f"The recording was cut after {len(recording.steps):,} steps.", "yellow", indent=2)
    out.say()


def signature(frame: Frame) -> str:
    arguments = (n if text == THE_BOARD else f"{n} = {text}" for n, text in frame.arguments.items())
    return f"{frame.function}({', '.join(arguments)})"


def step_page(tried: Tried) -> str:
    return templates().get_template("steps.html").render(call=for_the_stepper(tried))


def for_the_stepper(tried: Tried) -> dict[str, Any]:
    result, call = tried.result, tried.call
    remarks = [f"The compiler warns of line {each.line}: {each.did}." for each in result.warnings]
    hint = words.sentence(f"likely mistake: {result.diagnosis}") if result.diagnosis else ""
    findings = [words.sentence(each) for each in (result.story, result.message) if each]
    return {
        "name": words.one_line(result.name),
        "verdict": words.on_one_board(result),
        "isRight": result.is_accepted,
        "loads": tried.loads,
        "findings": [words.safe(each) for each in findings],
        "hint": words.safe(hint),
        "notes": [words.safe(each) for each in [*remarks, *words.notes(result)]],
        "clues": [[each.line, words.safe(each.did)] for each in result.clues],
        "line": result.line,
        "code": highlighted(tried.code, LANGUAGES[result.language]),
        "board": call.board,
        "click": call.click,
        "expected": call.expected,
        "actual": call.actual,
        "printed": words.safe(call.output),
        "isCut": bool(tried.recording and not tried.recording.is_complete),
        "fault": _fault(tried),
        **_steps(tried),
    }


def _fault(tried: Tried) -> int | None:
    """The step that a page opens at."""
    if tried.result.is_accepted or not tried.recording:
        return None
    if tried.story:
        return tried.story.step
    steps, expected = tried.recording.steps, tried.call.expected
    for step in steps if tried.call.actual else ():
        for (row, col), text, _ in step.writes:
            if text != expected[row][col] and (tried.call.actual or ())[row][col] == text:
                return step.number
    return len(steps) - 1


def _steps(tried: Tried) -> dict[str, Any]:
    """What steps have in common is listed once, in `shared`, and they give its place there."""
    shared: dict[Hashable, int] = {}
    frames: dict[Frame, int] = {}
    frame_cells: dict[Frame, Cell] = {}
    steps, writes, prints = [], [], []

    def place(value: Hashable) -> int:
        return shared.setdefault(value, len(shared))

    if tried.recording and tried.map:
        in_play = list(cells_in_play(tried.recording, tried.map))
        frame_cells = cells_of_calls(tried.recording, in_play)
        for step, (hand, waiting) in zip(tried.recording.steps, in_play, strict=True):
            values = tuple(place(pair) for pair in step.values.items())
            frame = frames.setdefault(step.frame, len(frames))
            steps.append([step.line, frame, place(values), hand, place(waiting)])
            writes += [[step.number, *each.cell, each.text, each.spelt] for each in step.writes]
            prints += [[step.number, words.safe(step.printed)]] if step.printed else []
    calls = [
        [signature(each), each.caller and each.caller.number, each.depth, frame_cells.get(each)]
        for each in frames
    ]
    return {
        "steps": steps,
        "frames": calls,
        "writes": writes,
        "prints": prints,
        "shared": [*shared],
    }


def highlighted(code: str, language: Language) -> list[list[Piece]]:
    """Line by line."""
    data, done = code.encode(errors="replace"), 0
    lines: list[list[Piece]] = [[]]

    def take(style: str, part: bytes) -> None:
        for number, text in enumerate(part.decode(errors="replace").split("\n")):
            if number:
                lines.append([])
            if text:
                lines[-1].append((style, safe(text)))

    for style, node in _styled(language.parse(code)):
        take("", data[done : node.start_byte])
        take(style, data[node.start_byte : node.end_byte])
        done = node.end_byte
    take("", data[done:].rstrip())
    return lines


def _styled(root: "Node") -> Iterator[tuple[str, "Node"]]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if style := _style(node):
            yield style, node
        else:
            waiting += reversed(node.children)


def _style(node: "Node") -> str:
    if "comment" in node.type:
        return "comment"
    if not node.is_named:
        return "keyword" if node.type.lstrip("#").isalpha() else ""
    if node.type in grammar.TEXTS or node.type in grammar.NUMBERS:
        return "literal"
    return "keyword" if node.type in _WORDS or node.type in _TYPES else ""
