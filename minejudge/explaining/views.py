"""One recorded call: in the terminal, and as the data for the page that steps through it."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from pygments import token
from pygments.token import is_token_subtype

from minejudge.explaining.recording.code_map import cells_of_calls, current_cells
from minejudge.explaining.recording.tape import THE_BOARD, Frame, Recording
from minejudge.explaining.recording.waiting import (
    NOT_MARKED,
    has_a_long_queue,
    may_keep_a_queue,
    waiting_cells,
)
from minejudge.explaining.trying import TriedCall
from minejudge.kata.board import Cell
from minejudge.languages.language import Language
from minejudge.languages.registry import LANGUAGES
from minejudge.views import words
from minejudge.views.boards import boards
from minejudge.views.templating import templates
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_explanation

MAX_ROWS = 50
DEEPEST_INDENT = 16
OPEN_CALLS = 3  # Of those that were open when a recording began, the innermost are listed.
MAX_COLOURED_LINE = 500  # Characters.


StyledText = tuple[str, str]  # A CSS class, which may be empty, and a text.

_STYLES = {  # The first that fits a token is its CSS class.
    token.Comment.PreprocFile: "literal",
    token.Comment.Preproc: "keyword",
    token.Comment: "comment",
    token.Keyword: "keyword",
    token.Operator.Word: "keyword",
    token.Literal: "literal",
}


def show_tried(out: Terminal, tried: TriedCall, with_steps: bool) -> None:
    result, call = tried.result, tried.call
    verdict = words.on_one_board(result)
    style = "bold green" if result.is_accepted else "bold red"
    out.say(f"{words.one_line(result.name)}: {verdict} ({words.size_and_click(call)})\n", style)
    out.show(boards(call, MAX_ROWS))
    out.say()
    if call.output:
        out.say("It printed:", "dim", indent=2)
        out.verbatim(call.output.removesuffix("\n") + "\n", indent=4)
    if call.traceback:
        out.verbatim(call.traceback + "\n", "red", indent=4)
    if with_steps and tried.recording:
        _show_tree(out, tried.recording)
    if not result.is_accepted:
        show_explanation(out, result)
    for note in words.notes(result):
        out.say(note, "dim", indent=2)


def _show_tree(out: Terminal, recording: Recording) -> None:
    seen: set[Frame] = set()
    writers = {step.frame for step in recording.steps if step.writes or step.stray}
    for step in recording.steps[max(0, recording.first - OPEN_CALLS) :]:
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
        out.say(_which_stretch(recording), "yellow", indent=2)
    out.say()


def _which_stretch(recording: Recording) -> str:
    length = len(recording.steps) - recording.first
    if not recording.skipped:
        return f"The recording was cut after {length:,} steps."
    steps = f"steps {recording.skipped + 1:,} to {recording.skipped + length:,}"
    return f"This call is long, so the recording holds only {steps}: the stretch round the fault."


def signature(frame: Frame) -> str:
    arguments = (n if text == THE_BOARD else f"{n} = {text}" for n, text in frame.arguments.items())
    return f"{frame.function}({', '.join(arguments)})"


def step_page(tried: TriedCall) -> str:
    return templates().get_template("steps.html").render(call=for_the_stepper(tried))


def for_the_stepper(tried: TriedCall) -> dict[str, Any]:
    result, call, recording = tried.result, tried.call, tried.recording
    is_a_part = recording and (recording.is_cut or recording.skipped)
    said: dict[str, list[str]] = defaultdict(list)
    for paragraph in words.about_the_failure(result):
        said[paragraph.kind].append(words.safe(paragraph.text))
    return {
        "name": words.one_line(result.name),
        "verdict": words.on_one_board(result),
        "isRight": result.is_accepted,
        "loads": tried.loads,
        "findings": [*filter(None, [words.safe(words.story(result))]), *said["message"]],
        "hint": "".join(said["hint"]),
        "progress": "".join(said["progress"]),
        "notes": [*said["warning"], *map(words.safe, words.notes(result))],
        "clues": [[clue.line, words.safe(clue.did)] for clue in result.explanation.clues],
        "line": result.line,
        "code": highlighted(tried.code, LANGUAGES[result.file.language]),
        "board": call.board,
        "click": call.click,
        "expected": call.expected,
        "actual": call.actual,
        "printed": words.safe(call.output),
        "isCut": bool(recording and recording.is_cut),
        "stretch": _which_stretch(recording) if recording and is_a_part else "",
        "start": recording.board_at_the_start if recording else call.board,
        "skipped": recording.skipped if recording else 0,
        "first": recording.first if recording else 0,
        "fault": _fault(tried),
        **_steps(tried),
    }


def _fault(tried: TriedCall) -> int | None:
    """Choose the step that the page opens at, or None if the recording ends before the fault."""
    if tried.result.is_accepted or not tried.recording:
        return None
    if tried.fault:
        return max(tried.fault.step, tried.recording.first)
    steps, expected = tried.recording.steps, tried.call.expected
    for step in steps if tried.call.actual else ():
        for (row, col), text, _ in step.writes:
            if text != expected[row][col] and (tried.call.actual or ())[row][col] == text:
                return step.number
    return None if tried.recording.is_cut and not tried.recording.skipped else len(steps) - 1


def _steps(tried: TriedCall) -> dict[str, Any]:
    """Pack the steps for the page. A repeated value is listed in `shared`, and given by its
    index.
    """
    shared: dict[Hashable, int] = {}
    frames: dict[Frame, int] = {}
    frame_cells: dict[Frame, Cell] = {}
    steps, writes, prints, about_waiting = [], [], [], ""

    def place(value: Hashable) -> int:
        return shared.setdefault(value, len(shared))

    if tried.recording and tried.map:
        currents = list(current_cells(tried.recording, tried.map))
        queues = list(waiting_cells(tried.recording, tried.map))
        frame_cells = cells_of_calls(tried.recording, currents)
        if not any(queues) and not frame_cells and may_keep_a_queue(tried.recording, tried.map):
            about_waiting = NOT_MARKED
        elif any(queues) and has_a_long_queue(tried.recording, tried.map):
            about_waiting = "Of a long queue or stack, only the first few dozen items are marked."
        for step, current, waiting in zip(tried.recording.steps, currents, queues, strict=True):
            values = tuple(place(pair) for pair in step.values.items())
            frame = frames.setdefault(step.frame, len(frames))
            steps.append([step.line, frame, place(values), current, place(waiting)])
            writes += [[step.number, *write.cell, write.text, write.spelt] for write in step.writes]
            prints += [[step.number, words.safe(step.printed)]] if step.printed else []
    calls = [
        [
            signature(frame),
            frame.caller and frame.caller.number,
            frame.depth,
            frame_cells.get(frame),
        ]
        for frame in frames
    ]
    return {
        "steps": steps,
        "frames": calls,
        "writes": writes,
        "prints": prints,
        "shared": [*shared],
        "aboutWaiting": about_waiting,
    }


def highlighted(code: str, language: Language) -> list[list[StyledText]]:
    """Cut each line of the code into pieces, each with its CSS class."""
    from pygments.lexers import get_lexer_by_name

    def is_coloured(line: str) -> bool:
        """Pygments takes quadratic time over a long run of blanks, so it is not shown any."""
        return bool(line.strip()) and len(line) <= MAX_COLOURED_LINE

    lines = code.rstrip().split("\n")
    lexed = "".join(f"{line}\n" for line in filter(is_coloured, lines))
    coloured: list[list[StyledText]] = [[]]
    for _, kind, text in get_lexer_by_name(language.name).get_tokens_unprocessed(lexed):
        style = next((name for base, name in _STYLES.items() if is_token_subtype(kind, base)), "")
        for number, part in enumerate(text.split("\n")):
            if number:
                coloured.append([])
            if part:
                coloured[-1].append((style, words.safe(part)))
    rows = iter(coloured)
    return [next(rows) if is_coloured(line) else [("", words.safe(line))] for line in lines]
