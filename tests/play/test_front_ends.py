"""Whole games, through both front ends."""

import asyncio
import json
from functools import partial

import pytest
from helpers import doing, grid
from textual.events import MouseDown

from minejudge.play.fullscreen import Minesweeper, Notice
from minejudge.play.game import PRESETS, Game
from minejudge.play.session import Referee, Session
from minejudge.reading.building import Build
from minejudge.reading.source import Solution, Source
from minejudge.runner.limits import Limits

BOARD = "EEEE/EEEE/EEME"


@pytest.fixture
def play(judge, write):
    path = write("board.txt", BOARD.replace("/", "\n"))
    return lambda moves, *options: (
        judge("play", "--board", path, *options, stdin=moves, status=0).stdout
    )


def test_a_classic_game_is_won_block_by_block(play):
    assert play("2\n1\nx\n4\n1 1\n2\n9\n4\n", "--classic") == (
        "\nTurn 1\n   1 2 3 4\n1  _ _ _ _\n2  _ _ _ _\n3  _ _ _ _\nLine: Column: "
        "\nTurn 2\n   1 2 3 4\n1  0 0 _ _\n2  0 1 _ _\n3  0 1 _ _\n"
        "Line: 'x' is not a number. Give a line from 1 to 3.\n"
        "Line: 4 is out of range. Give a line from 1 to 3.\n"
        "Line: That cell is already shown. Choose another.\n"
        "Line: Column: 9 is out of range. Give a column from 1 to 4.\nColumn: "
        "\n   1 2 3 4\n1  0 0 0 0\n2  0 1 1 1\n3  0 1 * 1\n"
        "Congratulations, you cleared the board in 2 turns\n"
    )


def test_a_classic_game_is_lost_on_a_mine_and_left_at_the_end_of_input(play):
    assert play("3 3\n", "--classic").endswith("3  _ _ * _\nYou hit a mine. Game over.\n")
    assert play("1\n", "--classic").endswith("Column: \n")


def test_a_plain_game_with_a_flag_an_undo_and_a_chord(play):
    shown = play("1 1\nwhat\nf 3 4\nu\n2 4\nf 3 3\n2 4\n")
    assert "To chord that 1, flag 1 neighbour, not 0." in shown
    assert "Mines left: 0\n   1 2 3 4\n1  . . . .\n2  . 1 1 1\n3  . 1 F _" in shown
    assert "You win!" in shown
    assert " s, 3 clicks, 3BV 2.\n3BV/s " in shown


def test_a_seeded_expert_game_repeats_and_fits_80_columns(judge):
    one, other = (
        judge("play", "--preset", "expert", "--seed", 3, stdin="8 8\n").stdout for _ in "12"
    )
    assert one == other
    assert "Mines left: 99" in one
    assert max(map(len, one.splitlines())) <= 80


@pytest.mark.parametrize(
    ("body", "title"),
    [
        ("return board", "Wrong answer"),
        ("os._exit(1)", "Runtime error"),
        pytest.param("while True: pass", "Time limit", marks=pytest.mark.slow),
    ],
)
def test_a_failing_solution_is_shown_and_saved_and_the_game_goes_on(
    play, write, tmp_path, body, title
):
    path = write("mine.py", doing(f"if click == [0, 0]:\n    {body}"))
    shown = play("1 1\ny\n3 4\n", "--solution", path, "--time-limit", 0.5)
    assert f"mine: {title}" in shown
    assert "You win!" in shown
    assert shown.endswith("mine: 1 right, 1 wrong\n")
    [case] = json.loads((tmp_path / "cases/mine.json").read_text())["cases"]
    assert (case["board"], case["expected"]) == (list(grid(BOARD)), ["BBBB", "B111", "B1ME"])


def drive(session, script):
    async def run():
        app = Minesweeper(session)
        async with app.run_test(size=(80, 24)) as pilot:
            await script(app, pilot)

    asyncio.run(run())


def said(app, name):
    return str(app.screen.query_one(name).render())


def test_a_full_screen_game_by_mouse_and_keyboard():
    session = Session(lambda _: Game(grid(BOARD)), 0)

    async def script(app, pilot):
        await pilot.click(app.field, (0, 0))
        await pilot.click(app.field, (4, 2))
        assert "You hit a mine" in said(app, "#message")
        await pilot.press("u")
        await pilot.click(app.field, (5, 2), button=3)
        assert "Mines 0" in said(app, "#status")
        await pilot.press("question_mark")
        assert "chords" in said(app, "#notice")
        await pilot.press("escape", "up", "right", "space")
        assert "You win!" in said(app, "#message")
        assert "3 clicks, 3BV 2" in said(app, "#message")
        await pilot.press("n")
        assert session.game == Game(grid(BOARD))

    drive(session, script)


def test_expert_fits_80_by_24():
    async def script(app, pilot):
        assert app.field.region.size == (60, 16)
        assert app.query_one("#ground").region.contains_region(app.field.region)

    drive(Session(partial(Game.modern, *PRESETS["expert"]), 0), script)


def test_the_full_screen_game_shows_a_dispute_and_saves_it(write, tmp_path):
    path = write("mine.py", doing("print('[bold]hi'); return board"))

    async def script(app, pilot):
        await pilot.click(app.field, (0, 0))
        assert isinstance(app.screen, Notice)
        assert all(text in said(app, "#notice") for text in ["expected", "actual", "[bold]hi"])
        await pilot.press("y")
        assert "Saved" in said(app, "#message")
        assert app.session.game.board == grid("BBBB/B111/B1ME")

    source = Source(Solution("mine", path))
    with Build(source, Limits()).runner() as runner:
        drive(
            Session(lambda _: Game(grid(BOARD)), 0, Referee(source, runner, tmp_path / "c.json")),
            script,
        )
    assert (tmp_path / "c.json").exists()


def test_clicks_that_arrive_together_each_land_on_their_own_cell():
    async def play():
        app = Minesweeper(Session(lambda _: Game(grid("EEM/EEE/MEE")), 0))
        async with app.run_test() as pilot:
            for x, y, button in (2, 1, 1), (4, 0, 3):
                app.field.on_mouse_down(
                    MouseDown(app.field, x, y, 0, 0, button, False, False, False)
                )
            await pilot.pause()
        return app.session.game

    game = asyncio.run(play())
    assert (game.board, game.flags) == (grid("EEM/E2E/MEE"), {(0, 2)})


def test_a_tip_at_the_prompt_marks_its_proof_and_the_ending_owns_up(play):
    shown = play("t\n1 1\nf 3 4\nt\nt\nu\n3 4\n")
    assert "Nothing can be deduced" in shown
    tip = " ".join(shown.split())
    assert "Safe: 3 4. The 1 at 2 3 has its mine elsewhere" in tip
    assert "Your flag there is wrong." in tip
    assert "2  .#1#1 1\n3  . 1 _>F\n" in shown
    assert shown.endswith(". With 1 tip and 1 undo.\n")
    assert "\n3BV/s " in shown


def test_a_game_in_progress_is_thrown_away_only_on_a_yes(play):
    assert "Throw" not in play("n\nq\n")
    assert "You win!" in play("1 1\nn\n\n3 4\n")
    assert "You win!" not in play("1 1\nn\ny\n3 4\n")


def test_tips_and_the_question_in_full_screen():
    session = Session(lambda _: Game(grid(BOARD)), 0)

    async def script(app, pilot):
        await pilot.click(app.field, (0, 0))
        await pilot.press("n")
        assert "Throw this game away" in said(app, "#notice")
        await pilot.press("n", "t")
        assert "Safe: 3 4." in said(app, "#message")
        assert "1#1#" in app.field.render().plain
        await pilot.press("space")
        assert "With 1 tip." in said(app, "#message")

    drive(session, script)


def test_no_guess_repeats_by_its_seed_and_refuses_what_is_too_dense(judge):
    options = "play", "--no-guess", "--preset", "expert", "--seed", 3
    assert judge(*options, stdin="1 1\nt\n").stdout == (
        shown := judge(*options, stdin="1 1\nt\n").stdout
    )
    assert "Safe: " in shown
    assert "too dense" in judge(*options, "--mines", 300, status=2).stderr
