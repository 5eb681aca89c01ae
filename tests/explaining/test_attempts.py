"""Help for attempts with several faults, or with parts that are not written yet."""

import io

import pytest
from helpers import FIXTURES, compiled_ones_slow, need_toolchain
from wrong_solutions import RECURSIVE, edit

from minejudge.judging.reports import new_report
from minejudge.reading.source import Source
from minejudge.views import words
from minejudge.views.terminal import Terminal
from minejudge.views.verdicts import show_verdicts

ATTEMPTS = FIXTURES / "several_faults"
SECOND_FAULT = ('board[row][col] = "X"', 'board[row][col] = "X" if rows < 4 else "M"')


def attempt(name):
    need_toolchain(Source.at(ATTEMPTS / name).language.name)
    return ATTEMPTS / name


@pytest.mark.parametrize(
    ("name", "mistake", "line", "innocent"),
    compiled_ones_slow(
        [
            ("three_faults.py", "negative-index-wraps", 14, 6),
            ("swapped_return.py", "swapped-pair", 13, 10),
            ("reduce_no_start.js", "reduce-without-start", 10, 9),
            ("assign_in_if.cpp", "assignment-as-test", 16, 7),
            ("chained_comparison.cpp", "chained-comparison", 10, 14),
            ("SelfIncrement.java", "self-increment", 18, 8),
            ("LocalHidesField.java", "hidden-field", 4, 6),
            ("DeclaredThenFilled.java", "direction-missing", 4, 2),
            ("StringsForChars.java", "string-for-character", 3, 13),
        ]
    ),
)
def test_the_first_fault_is_named_with_its_line(grade, name, mistake, line, innocent):
    result = grade(attempt(name), fully=True)
    assert result.mistake == mistake
    assert line in result.cited_lines
    assert innocent not in result.cited_lines


@pytest.mark.slow
def test_a_queue_that_nothing_leaves_is_named(grade):
    assert grade(ATTEMPTS / "never_pops.py", fully=True).story.endswith("`todo` never gets shorter")


@pytest.mark.parametrize(
    ("old", "new", "mistake", "fact"),
    [
        (
            "(1, 0), (1, 1)]",
            "(1, 0)]",
            "mine-not-looked-at",
            "line 13 never looked at the mine at [1, 1]",
        ),
        (
            "(1, 1)]",
            "(1, 1), (0, 1)]",
            "mine-counted-twice",
            "line 13 counted the mine at [0, 1] for the cell [0, 0] a second",
        ),
        ("(1, 1)]", "(1, 1), (0, 2)]", "far-mine-counted", "line 13 counted the mine at [0, 2]"),
        ("mines = sum(", "mines = 1 + sum(", "count-too-high", "line 14 wrote '1' at [0, 0]"),
        (
            "0 <= c < cols",
            "0 <= c <= cols",
            "index-past-end",
            "line 13 used column 1 of a board with 1 column",
        ),
    ],
)
def test_a_clue_holds_beside_a_second_fault(grade, old, new, mistake, fact):
    result = grade(edit(RECURSIVE, old, new, *SECOND_FAULT), fully=True)
    assert result.mistake == mistake
    assert [clue for clue in result.clues if f"line {clue.line} {clue.did}".startswith(fact)]


def test_unfinished_code_is_told_how_far_it_has_got(grade):
    result = grade(edit(RECURSIVE, "reveal(r + dr, c + dc)", "pass"), fully=True)
    assert result.diagnosis.startswith("the flood is not written yet")
    assert words.about_the_failure(result)[-1].text == "Works so far: mine click, digits."


def test_a_flood_that_is_only_wrong_is_not_called_unwritten(grade):
    result = grade(edit(RECURSIVE, "reveal(r + dr, c + dc)", "reveal(r, c)"), fully=True)
    assert "not written" not in " ".join(
        finding.text for finding in words.about_the_failure(result)
    )


def test_a_trap_that_did_not_run_draws_no_warning(grade):
    result = grade(edit(RECURSIVE, 'else "B"', 'else "0"', '= "X"', '== "X"'), fully=True)
    assert result.shown.board == ("E",)
    assert (result.mistake, result.warnings) == ("zero-for-blank", ())


@pytest.mark.parametrize("name", compiled_ones_slow(["three_faults.py", "print_blamed.cpp"]))
def test_a_failure_fits_a_small_terminal(grade, monkeypatch, name):
    path = next(FIXTURES.glob(f"*/{name}"))
    need_toolchain(Source.at(path).language.name)
    result, screen = grade(path, fully=True), io.StringIO()
    screen.isatty = lambda: True
    monkeypatch.chdir(path.parent)
    monkeypatch.setattr("sys.stdout", screen)
    out = Terminal()
    out.console.size = 80, 24
    show_verdicts(out, new_report([result]), "minejudge")
    assert "Likely mistake" in screen.getvalue()
    assert len(screen.getvalue().splitlines()) <= 23


def test_a_count_that_looks_for_the_wrong_symbol_is_not_called_unwritten(grade):
    result = grade(edit(RECURSIVE, '== "M" for', '== "m" for'), fully=True)
    assert result.mistake == "count-always-zero"
