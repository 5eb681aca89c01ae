import signal
import socket
import time
import uuid

import psutil
import pytest
from helpers import RIGHT, SMALL_CASES, doing, eventually

from minejudge.runner.limits import Limits
from minejudge.runner.sandbox import guards

ONE_CASE = SMALL_CASES[:1]
IMPORTS = "import ctypes, os, signal, socket, subprocess, sys, threading, time"


def guard(name):
    return pytest.mark.skipif(name not in guards.available(), reason=f"no {name} guard here")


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
@pytest.mark.parametrize(
    "target", ["os.getppid()", psutil.Process().pid], ids=["supervisor", "judge"]
)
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


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.linux
@pytest.mark.parametrize("system", ["posix", "portable"])
def test_the_fallbacks_for_other_systems_give_the_same_verdicts(judge, write, few, system):
    judge.env["MINEJUDGE_SYSTEM"] = system
    write("in/AC.py", doing("down(5000)", "def down(n): return n and down(n - 1)"))
    write("in/RE.py", doing("if click[1]: os._exit(1)", IMPORTS))
    write("in/MLE.py", doing("x = b'x' * click[1] * 99 * 2**20; time.sleep(click[1])", IMPORTS))
    write("in/TLE.py", doing("while click[1]: pass"))
    report = judge.json("grade", "in", *few, "--time-limit", 0.3, "--memory-limit", 60)
    assert [result["verdict"] for result in report["solutions"]] == ["AC", "MLE", "RE", "TLE"]
    timed = judge.json("bench", write("r.py", RIGHT), "--quick", "--size", 30, "--family", "empty")
    assert timed["benchmarks"][0]["extra_info"]["memory_bytes"] is not None
