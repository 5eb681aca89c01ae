"""One call as a page to step through. `templates/stepper.js` draws what is gathered here."""

from collections.abc import Hashable
from typing import Any

from minejudge.grading.trying import Tried
from minejudge.kata.board import Cell
from minejudge.languages.registry import LANGUAGES
from minejudge.recording.cells_in_play import cells_in_play, cells_of_calls
from minejudge.recording.tape import Frame
from minejudge.views import words
from minejudge.views.highlighting import highlighted
from minejudge.views.steps import signature
from minejudge.views.templating import templates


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
