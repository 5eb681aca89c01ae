"""Solutions that misbehave get the right verdict, and harm nothing."""

import socket
import threading

import pytest
from helpers import SMALL_CASES, doing, position, short_limits

from minejudge.grading.slots import WorkerSlots
from minejudge.kata.cases import solved
from minejudge.runner.limits import Limits

QUICK = short_limits(0.25)
ONE_CASE = SMALL_CASES[:1]
IMPORTS = "import ctypes, os, signal, socket, subprocess, sys, threading, time"
FINDS_ITS_CHANNEL = """
import fcntl, stat
pipes = [n for n in range(3, 9) if os.path.exists(f"/dev/fd/{n}") and stat.S_ISFIFO(os.fstat(n).st_mode)]
[REPLIES] = [n for n in pipes if fcntl.fcntl(n, fcntl.F_GETFL) & os.O_WRONLY]
"""


@pytest.mark.linux
@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        pytest.param("sum(range(10**12))", marks=pytest.mark.slow),
        pytest.param("time.sleep(99)", marks=pytest.mark.slow),
        "time.sleep(0.3)",  # It returns late, but before the judge would kill it.
        pytest.param(
            "signal.signal(15, signal.SIG_IGN); signal.pthread_sigmask(0, range(1, 30)); time.sleep(99)",
            marks=pytest.mark.slow,
        ),
        pytest.param("os.kill(os.getpid(), signal.SIGSTOP)", marks=pytest.mark.slow),
    ],
)
def test_what_runs_too_long_times_out_and_keeps_its_prints(grade, body, story):
    result = grade(
        doing(f"print('here')\n{body}", IMPORTS), limits=QUICK, cases=ONE_CASE, story=story
    )
    assert (result.verdict, result.failure.output) == ("TLE", "here\n")


@pytest.mark.linux
@pytest.mark.parametrize(
    ("body", "verdict", "message"),
    [
        ("update_board(board, click)", "RE", "RecursionError"),
        ("sys.setrecursionlimit(10**9); update_board(board, click)", "RE", "RecursionError"),
        ("raise KeyboardInterrupt", "RE", "KeyboardInterrupt"),
        ("sys.exit(0)", "RE", "SystemExit"),
        ("os._exit(0)", "RE", "exited with status 0"),
        ("ctypes.string_at(0)", "RE", "Segmentation fault"),
        ("input()", "RE", "EOFError"),
        ("os.write(REPLIES, b'junk\\n')", "RE", "wrote to the channel"),
        ("os.close(REPLIES); time.sleep(99)", "RE", "closed the channel"),
        ("os.closerange(0, 99)", "RE", "exited with status"),
        ("x = []\nwhile True: x.append(b'x' * 10**6)", "MLE", "100 MB"),
        ("x = b'x' * 110 * 2**20", "MLE", "100 MB"),
        ("bytearray(10**11)", "MLE", "100 MB"),
        ("subprocess.run([sys.executable, '-c', 'x = [1] * 10**8; input'])", "MLE", "100 MB"),
        ("while True: print('x' * 1000)", "OLE", "16 MB"),
        ("while True: os.write(2, b'x' * 10**5)", "OLE", "16 MB"),
        ("print('x' * 17 * 2**20)", "OLE", "16 MB"),
    ],
)
def test_verdict(grade, body, verdict, message, story):
    source = doing(body, f"{IMPORTS}\n{FINDS_ITS_CHANNEL}")
    result = grade(source, limits=Limits(seconds=20, memory_mb=100), cases=ONE_CASE, story=story)
    assert result.verdict == verdict
    assert message in result.message


@pytest.mark.linux
@pytest.mark.parametrize(
    "body",
    [
        "os.write(1, b'{\"board\": []}\\n\\xff')",
        "os.close(1); sys.stdout = None",
        "threading.Thread(target=time.sleep, args=[99]).start()",
        "os.fork()",
    ],
)
def test_odd_but_harmless_behaviour_is_accepted(grade, body):
    result = grade(doing(body, IMPORTS), limits=Limits(seconds=20, memory_mb=100), cases=ONE_CASE)
    assert (result.verdict, result.message) == ("AC", "")


@pytest.mark.linux
@pytest.mark.parametrize(
    "body",
    [
        "assert threading.active_count() < 40; threading.Thread(target=time.sleep, args=[99]).start()",
        "LEFT.append(subprocess.Popen(['sleep', '99'])); assert len(LEFT) < 40",
    ],
)
def test_leftovers_do_not_pile_up(grade, body):
    assert grade(doing(body, f"{IMPORTS}\nLEFT = []"), cases=SMALL_CASES * 20).passed == 60


@pytest.mark.linux
def test_a_child_that_fills_memory_is_seen_while_answers_keep_coming(grade):
    hog = "[sys.executable, '-c', 'import time; x = [1] * 2 * 10**7; time.sleep(99)']"
    body = f"LEFT or LEFT.append(subprocess.Popen({hog})); time.sleep(0.002)"
    source = doing(body, f"{IMPORTS}\nLEFT = []")
    result = grade(source, limits=Limits(memory_mb=100), cases=SMALL_CASES * 300)
    assert result.verdict == "MLE"


def test_all_cases_run_and_the_worst_verdict_stands(grade):
    result = grade(doing("if click[1]: return board\nif len(board) == 3: os._exit(1)", IMPORTS))
    assert (result.verdict, result.passed, result.total, result.failure.case) == (
        "WA",
        1,
        3,
        "mine",
    )


def test_prints_belong_to_their_case(grade):
    assert grade(doing("print(len(board))\nif click[1]: return board")).failure.output == "1\n"


def test_a_traceback_has_only_the_users_lines(grade):
    traceback = grade(doing("json.loads('{')")).failure.traceback
    assert traceback.startswith(
        "solution.py, line 19, in update_board\n    json.loads('{')\nJSONDecodeError"
    )


def test_deep_recursion_is_accepted_with_a_note_unless_the_solution_provides_for_it(grade):
    source = doing("down(len(board) ** 2)", "def down(n): return n and down(n - 1)")
    deep = [solved("deep", position("/".join(["E" * 50] * 50), 0, 0))]
    assert "default recursion limit" in grade(source, cases=deep).notes[0]
    provided = grade("sys.setrecursionlimit(9999)\n" + source, cases=deep)
    assert (provided.verdict, provided.notes) == ("AC", ())


@pytest.mark.slow
def test_grading_stops_after_a_time_out(grade):
    result = grade(doing("time.sleep(99)", IMPORTS), limits=QUICK, cases=SMALL_CASES * 30)
    assert (result.verdict, result.not_run) == ("TLE", 89)


def test_a_cost_that_is_paid_once_belongs_to_loading(grade):
    source = doing(
        "if click[1] and not WARM:\n    time.sleep(0.5); WARM.append(1)", f"{IMPORTS}\nWARM = []"
    )
    result = grade(source, limits=Limits(seconds=0.3))
    assert (result.verdict, result.passed) == ("AC", 3)
    assert "counted as loading" in result.notes[0]


@pytest.mark.slow
def test_a_time_out_that_does_not_happen_again_is_forgiven(grade):
    """The test's own server stalls the first caller only. UDP is not confined."""
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))

        def answer_the_others():
            server.recvfrom(9)
            for _ in "a look at the slow call", "the retry":
                server.sendto(b"go", server.recvfrom(9)[1])

        threading.Thread(target=answer_the_others, daemon=True).start()
        body = f"s = socket.socket(type=2); s.sendto(b'?', {server.getsockname()}); s.recv(9)"
        result = grade(doing(body, IMPORTS), limits=Limits(seconds=0.2), cases=ONE_CASE)
    assert (result.verdict, result.passed) == ("AC", 1)


def test_a_hang_that_needs_an_earlier_call_is_a_leak(grade):
    result = grade(doing("while SEEN: pass\nSEEN.append(1)", "SEEN = []"), limits=QUICK)
    assert result.verdict == "WA"
    assert "state leaks" in result.message


def test_a_turn_alone_waits_for_the_others():
    slots, events, asking = WorkerSlots(2), [], threading.Event()

    def retry():
        with slots.shared():
            asking.set()
            with slots.alone():
                events.append("alone")

    with slots.shared():
        (thread := threading.Thread(target=retry)).start()
        asking.wait()
        thread.join(0.1)
        events.append("other finished")
    thread.join()
    assert events == ["other finished", "alone"]


@pytest.mark.slow
def test_what_is_reached_before_grading_stops_does_not_hang_on_the_order(grade, stored_cases):
    source, limits = (
        doing("if board[click[0]][click[1]] == 'E': time.sleep(9)"),
        short_limits(0.25),
    )
    mines = sum(case.position.clicked == "M" and not case.extended for case in stored_cases)
    for cases in stored_cases, stored_cases[::-1]:
        result = grade(source, cases=cases, limits=limits)
        assert (result.passed, result.not_run) == (mines, result.total - mines - 1)
