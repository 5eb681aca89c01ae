"""Solutions that misbehave get the right verdict, and harm nothing."""

import signal
import socket
import threading
import time
import uuid

import psutil
import pytest
from helpers import RIGHT, SMALL_CASES, doing, eventually, position

from minejudge.grading.examiner import Turns
from minejudge.kata.cases import solved
from minejudge.runner.limits import Limits
from minejudge.runner.sandbox import guards

QUICK = Limits(seconds=0.1)
ONE_CASE = SMALL_CASES[:1]
IMPORTS = "import ctypes, os, signal, socket, subprocess, sys, threading, time"


def guard(name):
    return pytest.mark.skipif(name not in guards.available(), reason=f"no {name} guard here")


@pytest.mark.linux
@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "sum(range(10**12))",
        "time.sleep(99)",
        "time.sleep(0.15)",
        "signal.signal(15, signal.SIG_IGN); signal.pthread_sigmask(0, range(1, 30)); time.sleep(99)",
        "os.kill(os.getpid(), signal.SIGSTOP)",
    ],
)
def test_what_runs_too_long_times_out_and_keeps_its_prints(grade, body):
    result = grade(doing(f"print('here')\n{body}", IMPORTS), limits=QUICK, cases=ONE_CASE)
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
        ("os.write(4, b'junk\\n'); os.write(5, b'junk\\n')", "RE", ""),
        ("os.closerange(0, 99)", "RE", ""),
        ("x = []\nwhile True: x.append(b'x' * 10**6)", "MLE", "100 MB"),
        ("x = b'x' * 110 * 2**20", "MLE", "100 MB"),
        ("bytearray(10**11)", "MLE", "100 MB"),
        ("subprocess.run([sys.executable, '-c', 'x = [1] * 10**8; input'])", "MLE", "100 MB"),
        ("while True: print('x' * 1000)", "OLE", "16 MB"),
        ("while True: os.write(2, b'x' * 10**5)", "OLE", "16 MB"),
        ("print('x' * 17 * 2**20)", "OLE", "16 MB"),
        ("os.write(1, b'{\"board\": []}\\n\\xff')", "AC", ""),
        ("os.close(1); sys.stdout = None", "AC", ""),
        ("threading.Thread(target=time.sleep, args=[99]).start()", "AC", ""),
        ("os.fork()", "AC", ""),
    ],
)
def test_verdict(grade, body, verdict, message):
    result = grade(doing(body, IMPORTS), limits=Limits(seconds=20, memory_mb=100), cases=ONE_CASE)
    assert result.verdict == verdict
    assert message in result.message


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


def test_grading_stops_after_a_few_time_outs(grade):
    result = grade(doing("while True: pass"), limits=QUICK, cases=SMALL_CASES * 30)
    assert (result.verdict, result.notes) == ("TLE", ("Grading stopped after 2 of 90 cases.",))


def test_a_solution_that_is_slow_on_every_case_runs_out_of_its_budget(grade):
    slow = doing("time.sleep(0.01)", IMPORTS)
    result = grade(slow, limits=Limits(seconds=0.2), cases=SMALL_CASES * 99, stored_seconds=0.5)
    assert result.verdict == "TLE"
    assert "too slow overall" in result.message


def test_a_slow_solution_gets_part_of_the_sweep_and_is_told_so(grade):
    result = grade(
        doing("time.sleep(0.002)", IMPORTS), fully=True, cases=SMALL_CASES, sweep_seconds=0.3
    )
    assert result.verdict == "AC"
    assert 0 < result.sweep.run < result.sweep.total
    assert f"{result.sweep.run:,} of {result.sweep.total:,}" in result.notes[0]


def test_a_slow_solution_still_meets_large_boards(grade):
    source = doing("time.sleep(0.0005)\nif len(board) == 37: return board", IMPORTS)
    result = grade(source, fully=True, cases=SMALL_CASES, sweep_seconds=2)
    assert (result.verdict, len(result.counterexample.board)) == ("WA", 37)


def test_a_cost_that_is_paid_once_belongs_to_loading(grade):
    source = doing(
        "if click[1] and not WARM:\n    time.sleep(0.5); WARM.append(1)", f"{IMPORTS}\nWARM = []"
    )
    result = grade(source, limits=Limits(seconds=0.3))
    assert (result.verdict, result.passed) == ("AC", 3)
    assert "counted as loading" in result.notes[0]


def test_a_time_out_that_does_not_happen_again_is_forgiven(grade):
    """The test's own server stalls the first caller only. UDP is not confined."""
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))

        def answer_the_second():
            server.recvfrom(9)
            server.sendto(b"go", server.recvfrom(9)[1])

        threading.Thread(target=answer_the_second, daemon=True).start()
        body = f"s = socket.socket(type=2); s.sendto(b'?', {server.getsockname()}); s.recv(9)"
        result = grade(doing(body, IMPORTS), limits=Limits(seconds=0.2), cases=ONE_CASE)
    assert (result.verdict, result.passed) == ("AC", 1)


def test_a_hang_that_needs_an_earlier_call_is_a_leak(grade):
    result = grade(doing("while SEEN: pass\nSEEN.append(1)", "SEEN = []"), limits=QUICK)
    assert result.verdict == "WA"
    assert "state leaks" in result.message


def test_a_turn_alone_waits_for_the_others():
    turns, events, asking = Turns(2), [], threading.Event()

    def retry():
        with turns.shared():
            asking.set()
            with turns.alone():
                events.append("alone")

    with turns.shared():
        (thread := threading.Thread(target=retry)).start()
        asking.wait()
        thread.join(0.1)
        events.append("other finished")
    thread.join()
    assert events == ["other finished", "alone"]


@pytest.mark.linux
@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, "SIGKILL"])
def test_nothing_outlives_the_judge(judge, write, few, tmp_path, ending):
    mark, scratch = uuid.uuid4().hex, tmp_path / "scratch"
    daemon = f"subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)', '{mark}'], start_new_session=True)"
    stuck = "signal.pthread_sigmask(0, range(1, 30)); sum(range(10**12))" if ending else ""
    write("it.py", doing(f"{daemon}\n{stuck}", IMPORTS))
    scratch.mkdir()
    judge.env["TMPDIR"] = str(scratch)

    def alive():
        everyone = psutil.process_iter(["cmdline", "cwd"])
        return [p for p in everyone if str(scratch) in (p.info["cwd"] or "")]

    default_interrupt = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with judge.start(
        "grade", "it.py", *few, "--time-limit", 60, preexec_fn=default_interrupt
    ) as process:
        if ending:
            assert eventually(lambda: any(mark in p.info["cmdline"] for p in alive()))
            process.send_signal(signal.SIGKILL if ending == "SIGKILL" else ending)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == {None: 0, signal.SIGINT: 130, signal.SIGTERM: -15}.get(ending, -9)
    assert eventually(lambda: not alive() and not list(scratch.iterdir()), seconds=5)


@guard("files")
@pytest.mark.parametrize("attempt", ["open({!r}, 'w')", "os.remove({!r})"])
def test_the_file_guard_denies_writes_and_is_named(grade, write, attempt):
    precious = write("elsewhere/precious.txt", "mine")
    message = grade(doing(attempt.format(str(precious)), IMPORTS), cases=ONE_CASE).message
    assert "PermissionError" in message
    assert "file guard" in message
    assert precious.read_text() == "mine"


@guard("files")
def test_a_denial_while_loading_is_named_too(grade, write):
    path = str(write("elsewhere/log.txt", ""))
    assert "file guard" in grade(f"open({path!r}, 'w')\n{RIGHT}").notes[0]


@guard("network")
def test_the_network_guard_denies_tcp_and_is_named(grade):
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempt = f"socket.create_connection({server.getsockname()})"
        assert "network guard" in grade(doing(attempt, IMPORTS), cases=ONE_CASE).message


@guard("signals")
@pytest.mark.parametrize("target", ["os.getppid()", psutil.Process().pid], ids=["keeper", "judge"])
def test_the_signal_guard_denies_signals_and_is_named(grade, target):
    assert "signal guard" in grade(doing(f"os.kill({target}, 0)", IMPORTS), cases=ONE_CASE).message


def test_the_scratch_folder_can_be_written(grade):
    body = "open('notes', 'w').close(); tempfile.mkdtemp()"
    assert grade(doing(body, "import tempfile")).verdict == "AC"


@pytest.mark.linux
@pytest.mark.parametrize(
    ("count", "then", "verdict"), [(70, "", "RE"), (70, "time.sleep(9)", "RE"), (30, "", "AC")]
)
def test_more_than_64_processes_at_once_are_stopped(grade, count, then, verdict):
    body = f"left = [subprocess.Popen(['sleep', '9']) for _ in range({count})]\n{then}"
    result = grade(doing(body, IMPORTS), cases=ONE_CASE, limits=Limits(seconds=20, memory_mb=300))
    assert result.verdict == verdict
    assert ("more than 64 processes" in result.message) == (verdict == "RE")


@pytest.mark.linux
def test_a_pause_suspends_the_worker_and_costs_the_solution_nothing(judge, write, few, tmp_path):
    write(
        "it.py",
        doing(
            "if click[1]:\n    open('here', 'w').close()\n    for _ in range(60): time.sleep(0.01)",
            IMPORTS,
        ),
    )
    (scratch := tmp_path / "scratch").mkdir()
    judge.env["TMPDIR"] = str(scratch)
    with judge.start("grade", "it.py", *few, "--time-limit", 1.5) as process:
        try:
            assert eventually(lambda: list(scratch.glob("*/here")))
            process.send_signal(signal.SIGSTOP)
            _, worker = psutil.Process(process.pid).children(recursive=True)
            assert eventually(lambda: worker.status() == psutil.STATUS_STOPPED, seconds=5)
            time.sleep(2)
        finally:
            process.send_signal(signal.SIGCONT)
        shown, _ = process.communicate(timeout=60)
    assert "1 accepted" in shown
    assert "slow the first time" not in shown


@pytest.mark.linux
@pytest.mark.parametrize("system", ["posix", "portable"])
def test_the_fallbacks_for_other_systems_give_the_same_verdicts(judge, write, few, system):
    judge.env["MINEJUDGE_SYSTEM"] = system
    write("in/AC.py", doing("down(5000)", "def down(n): return n and down(n - 1)"))
    write("in/RE.py", doing("if click[1]: os._exit(1)", IMPORTS))
    write("in/MLE.py", doing("x = b'x' * click[1] * 99 * 2**20; time.sleep(click[1])", IMPORTS))
    write("in/TLE.py", doing("while click[1]: pass"))
    report = judge.json("grade", "in", *few, "--time-limit", 0.3, "--memory-limit", 60)
    assert [each["verdict"] for each in report["solutions"]] == ["AC", "MLE", "RE", "TLE"]
    timed = judge.json("bench", write("r.py", RIGHT), "--quick", "--size", 30, "--family", "empty")
    assert timed["benchmarks"][0]["extra_info"]["memory_bytes"] is not None
