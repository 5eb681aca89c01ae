"""The judge's side of the protocol, against workers that say whatever a test tells them to."""

import sys

import pytest
from helpers import position
from hypothesis import given
from hypothesis import strategies as st

from minejudge.kata.errors import NoVerdictError
from minejudge.runner import protocol, wire
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Fault, StoppedError
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode, ProtocolError
from minejudge.runner.runner import Runner

CORNER = position("EE/EM", 0, 0)
ASKED = protocol.request(CORNER)
PARROT = """
import sys
for line in sys.stdin:
    if not line.startswith("set "):
        print(sys.argv[1 if line == "load\\n" else 2], flush=True)
"""


def parrot(reply, loaded="ready"):
    program = Program((sys.executable, "-S", "-c", PARROT, loaded, reply))
    return Runner(lambda: program, Limits(seconds=5))


def test_a_request_is_one_line_of_words():
    assert ASKED == b"solve 0 0 EE/EM"
    assert protocol.position_in(ASKED) == CORNER


@given(st.lists(st.text(st.characters(codec="utf-8"), min_size=1), min_size=1))
def test_any_text_and_any_cells_travel_whole_on_one_line(rows):
    assert wire.decode_board(wire.encode_board(rows)) == tuple(rows)
    assert wire.unescape(wire.escape(rows[0])) == rows[0]
    assert b"\n" not in wire.encode_board(rows) + wire.escape(rows[0])


def test_details_come_before_the_line_that_ends_a_reply():
    with parrot("printed 3 hi%0A\nline 7\ntraceback a%0Ab\nfault index off the end") as runner:
        outcome = runner.call(CORNER)
    assert (outcome.verdict, outcome.fault, outcome.line) == ("RE", Fault.INDEX, 7)
    assert (outcome.message, outcome.output, outcome.traceback) == ("off the end", "hi\n", "a\nb")


@pytest.mark.parametrize("board", ["1E", "1E/E", "1E/EM/EE", "1EE/M", "", "1E/EM/"])
def test_a_board_of_another_shape_is_a_wrong_answer_and_no_board(board):
    with parrot(f"board {board}") as runner:
        outcome = runner.call(CORNER)
    assert (outcome.verdict, outcome.board) == ("WA", None)
    assert "wrong shape" in outcome.message


@pytest.mark.parametrize(
    "reply",
    [
        "verdict AC\nboard 1E/EM",
        "took nan\nboard 1E/EM",
        "took -1\nboard 1E/EM",
        "line x\nboard 1E/EM",
        "wrote 0 0 B\nboard 1E/EM",
        "partial 1\nmalformed no",
        "fault odd words",
        "done",
    ],
)
def test_a_reply_that_breaks_the_protocol_is_an_error_of_the_solutions(reply):
    with parrot(reply) as runner:
        outcome = runner.call(CORNER)
    assert (outcome.verdict, outcome.board, outcome.stopped) == ("RE", None, True)


def test_a_timed_call_must_come_with_its_clocks():
    with parrot("board 1E/EM") as runner:
        assert runner.call(CORNER, Mode.TIME).verdict == "RE"


def test_nonsense_while_loading_is_refused():
    with parrot("", loaded="nonsense\nready") as runner, pytest.raises(StoppedError):
        runner.load()


WORDS = b"took clocks printed peak added line partial denied usage wrote line-time board fault"
lines = st.tuples(st.sampled_from(WORDS.split()), st.binary(max_size=9) | st.just(b"1 1 1"))


@given(st.lists(lines.map(b" ".join), min_size=1, max_size=4))
def test_any_lines_give_an_outcome_or_a_protocol_error(said):
    try:
        board = protocol.read_reply(said, ASKED).outcome.board
    except ProtocolError:
        return
    assert board is None or list(map(len, board)) == [2, 2]


def test_a_program_is_built_once_however_often_it_restarts():
    builds = []

    def build():
        builds.append(Program((sys.executable, "-S", "-c", PARROT, "ready", "nonsense\ndone")))
        return builds[-1]

    with Runner(build, Limits()) as runner:
        assert [outcome.stopped for outcome in runner.run([CORNER] * 3)] == [True] * 3
    assert len(builds) == 1


@pytest.mark.linux
def test_a_sandbox_that_cannot_be_set_up_is_an_error_and_no_verdict(tmp_path):
    program = Program((str(tmp_path / "missing"),))
    with (
        Runner(lambda: program, Limits()) as runner,
        pytest.raises(NoVerdictError, match="missing"),
    ):
        runner.load()
