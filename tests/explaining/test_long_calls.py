"""A recording reaches the fault, however late in the call it comes."""

from dataclasses import replace

import pytest
from generated_programs import SUFFIXES, Program
from helpers import need_toolchain

from minejudge.explaining import trying
from minejudge.kata.board import Position
from minejudge.kata.cases import solved
from minejudge.reading.source import Source
from minejudge.runner.limits import Limits

PLAIN = Program(
    "python", "recursion", "offsets", "helper", "before going on", "helper", "if else", "return",
    "named", "r c i j mines", True,
)  # fmt: skip
LANGUAGES = [pytest.param(name, marks=[pytest.mark.slow] * (name != "python")) for name in SUFFIXES]


def tried(write, program, side, edit=("", ""), seconds=2):
    """Click in a corner of a board whose only mine is in the opposite one."""
    need_toolchain(program.language)
    board = ("E" * side,) * (side - 1) + ("E" * (side - 1) + "M",)
    assert edit[0] in program.text
    source = Source.at(write(f"it{program.suffix}", program.text.replace(*edit)))
    return trying.try_once(source, solved("", Position(board, (0, 0))), Limits(seconds=seconds))


@pytest.fixture
def short_recordings(monkeypatch):
    monkeypatch.setattr(trying, "MAX_STEPS", 1500)


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_stretch_is_the_same_as_that_part_of_the_whole_recording(write, monkeypatch, language):
    program = replace(PLAIN, language=language, faults=("count looks for m",))
    whole = tried(write, program, 8)
    monkeypatch.setattr(trying, "MAX_STEPS", 600)
    part = tried(write, program, 8)
    assert (whole.recording.skipped, part.recording.skipped > 0) == (0, True)
    assert part.result.explanation.story == whole.result.explanation.story is not None

    def state_at_the_fault(call):
        recording, step = call.recording, call.recording.steps[call.fault.step]
        board = [list(row) for row in recording.board_at_the_start]
        for earlier in recording.steps[: step.number]:
            for (row, col), text, _ in earlier.writes:
                board[row][col] = text
        values, calls = step.values, []
        while step:
            calls.append((step.frame.function, step.frame.arguments, step.line))
            step = step.frame.caller
        return board, values, calls

    assert state_at_the_fault(part) == state_at_the_fault(whole)


@pytest.mark.slow
@pytest.mark.parametrize("language", SUFFIXES)
def test_the_last_write_on_the_largest_board_is_reached(write, language):
    program = replace(PLAIN, language=language, traversal="queue", faults=("count looks for m",))
    call = tried(write, program, 50)
    assert call.recording.skipped > trying.MAX_STEPS
    assert "wrote 'B' at [48, 4" in call.result.explanation.story


@pytest.mark.parametrize(
    ("late", "words"),
    [
        ("1 / 0", "failed here"),
        ("return", "stayed hidden"),
        ("while True:\n                r += 0", "was still looping"),
        ("self.reveal(board, r, c)", "a call that had not returned"),
    ],
)
def test_any_kind_of_fault_is_reached(write, short_recordings, late, words):
    first = "    def reveal(self, board, r, c):\n"
    edit = first, f"{first}        if (r, c) == (7, 2):\n            {late}\n"
    call = tried(write, PLAIN, 9, edit, seconds=0.3 if "while" in late else 2)
    assert (call.recording.skipped > 0, words in call.result.explanation.story) == (True, True)


@pytest.mark.slow
def test_a_grade_finds_the_line_of_a_fault_that_only_large_boards_show(grade):
    first = "    def reveal(self, board, r, c):\n"
    late = "        if r == c == 40:\n            board[r][c] = '7'\n            return\n"
    text = PLAIN.text.replace(first, first + late)
    result = grade(text, fully=True)
    assert (result.source_line, "wrote '7' at [40, 40]" in result.story) == (
        "board[r][c] = '7'",
        True,
    )


@pytest.mark.slow
def test_a_long_search_that_is_only_slow_is_not_called_stuck(write, short_recordings):
    first = "    def reveal(self, board, r, c):\n"
    slow = (
        "        seen = list(range(3000))\n        for cell in seen * 3000:\n            r += 0\n"
    )
    call = tried(write, PLAIN, 20, (first, first + slow), seconds=0.3)
    assert (call.result.verdict, call.result.explanation.mistake) == ("TLE", None)
