"""Trouble with the machine, the toolchain or the judge is never a verdict, and never a 0."""

import os
import shlex
import shutil
import signal
import sys
from collections import namedtuple
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest
from helpers import RIGHT, SMALL_CASES, doing, eventually, need_toolchain, short_limits
from programs import CPP, JS

from minejudge.files.workspace import Workspace
from minejudge.grading.plan import GradingOptions
from minejudge.kata.errors import NoVerdictError
from minejudge.languages.cpp import toolchain
from minejudge.languages.registry import PYTHON
from minejudge.marking import mark, marker
from minejudge.marking.rubric import Rubric
from minejudge.runner import child
from minejudge.runner.limits import Limits
from minejudge.runner.program import Program
from minejudge.runner.runner import Runner

pytestmark = pytest.mark.linux


@pytest.fixture
def compiler_that(judge, write):
    """Makes the compiler do this, in place of compiling a solution."""

    def compiler_that(does, when="wrapper.cpp"):
        need_toolchain("cpp")
        real = shlex.join(toolchain.compiler().command)
        script = write(
            "bin/c++", f'#!/bin/sh\ncase "$*" in *{when}*) {does};; esac\nexec {real} "$@"\n'
        )
        script.chmod(0o755)
        judge.env["CXX"] = str(script)

    return compiler_that


@pytest.mark.slow
def test_a_compiler_that_fails_by_itself_costs_one_verdict(judge, write, few, compiler_that):
    write("in/ann.cpp", CPP), write("in/bo.py", RIGHT)
    for does, words in [
        ("kill -9 $$", "the compiler was stopped"),
        ("echo 'users-code.cpp:9:1: fatal error: error writing: No space left on device'; exit 1", "No space left"),
        ("echo 'c++: cannot execute cc1plus'; exit 1", "cannot execute"),
    ]:  # fmt: skip
        compiler_that(does)
        done = judge("grade", "in/ann.cpp", "in/bo.py", *few, status=2)
        assert ("ann.cpp: no verdict" in done.stderr, words in done.stderr) == (True, True)
        assert "1 accepted" in done.stdout
    found = judge.json("grade", "in", *few, status=2)
    assert ([result["name"] for result in found["solutions"]], len(found["skipped"])) == (["bo"], 1)
    students = judge.json("mark", "in", status=1)["students"]
    assert [(student["score"], student["needs_the_teacher"]) for student in students] == [
        (None, True),
        (100, False),
    ]


@pytest.mark.slow
def test_a_run_with_no_verdict_at_all_is_not_compared_with_the_last(
    judge, write, few, compiler_that
):
    judge(write("bo.py", "def update_board(board, click): return None"), *few, status=1)
    compiler_that("echo 'c++: cannot execute cc1plus'; exit 1")
    done = judge(write("ann.cpp", CPP), *few, status=2)
    assert ("no verdict" in done.stderr, "Since" in done.stdout) == (True, False)


@pytest.mark.slow
def test_words_of_trouble_in_the_code_itself_are_left_alone(run):
    result = run("a.cpp", CPP.replace("return b;", 'return "No space left on device";'))
    assert (result.verdict, result.line) == ("CE", 5)


@pytest.mark.slow
def test_sanitizers_that_hang_are_done_without(judge, write, few, compiler_that):
    hangs = "printf '#!/bin/sh\\nexec sleep 30' > built; exit 0"
    compiler_that(hangs, when="sanitize*probe.cpp")
    [result] = judge.json("grade", write("a.cpp", CPP), *few, status=0)["solutions"]
    assert "no working sanitizers" in result["notes"][0]


@pytest.mark.parametrize(
    ("start", "words"),
    [
        ("time.sleep(30)", "did not start within 0.5 s"),
        ("sys.exit('no heap')", "status 1.*no heap"),
    ],
)
def test_a_runtime_that_does_not_start_is_no_verdict(start, words):
    program = Program((sys.executable, "-S", "-c", f"import sys, time; {start}"))
    with (
        Runner(lambda: program, Limits(start_seconds=0.5)) as runner,
        pytest.raises(NoVerdictError, match=words),
    ):
        runner.load()


@pytest.mark.slow
def test_a_slow_start_is_not_the_solutions_time(grade, monkeypatch):
    build = PYTHON.build

    def slowly(*arguments):
        program = build(*arguments)
        return replace(
            program, command=("/bin/sh", "-c", 'sleep 2; exec "$@"', "sh", *program.command)
        )

    monkeypatch.setattr(PYTHON, "build", slowly)
    assert grade(RIGHT, limits=Limits(load_seconds=1)).verdict == "AC"


@pytest.mark.slow
def test_waiting_for_a_core_is_not_the_solutions_time_but_sleep_is(grade, monkeypatch):
    source, limits = doing("time.sleep(0.6)"), short_limits(0.3)
    assert grade(source, limits=limits, cases=SMALL_CASES[:1]).verdict == "TLE"
    monkeypatch.setattr(child.system, "thread_times", lambda pid: {pid: (0, 99)})
    assert grade(source, limits=limits, cases=SMALL_CASES[:1]).verdict == "AC"


def test_a_full_disk_is_no_verdict(grade, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(0))
    with pytest.raises(NoVerdictError, match="is full"):
        grade(RIGHT)


def test_a_worker_that_is_killed_once_is_tried_again_and_one_that_kills_itself_is_not(grade, write):
    once = f"/dev/shm/minejudge-test-{os.getpid()}"
    try:
        body = f"if not os.path.exists({once!r}): open({once!r}, 'w'); os.kill(os.getpid(), 9)"
        assert grade(doing(body)).verdict == "AC"
    finally:
        os.unlink(once)
    assert grade(doing("os.kill(os.getpid(), 9)")).verdict == "RE"


def test_a_fault_in_the_judge_costs_one_student_a_mark(write, tmp_path, monkeypatch):
    write("class/ann.py", RIGHT), write("class/bo.py", RIGHT)
    grade = marker.grade
    monkeypatch.setattr(
        marker,
        "grade",
        lambda build, *rest: 1 / 0 if build.source.name == "ann" else grade(build, *rest),
    )
    workspace = Workspace(tmp_path, is_checkout=False)
    assignment = mark.Assignment(tmp_path / "class", Rubric(by_rules=False))
    ann, bo = mark.mark(workspace, assignment, GradingOptions(), 1, lambda *_: None).report.students
    assert (ann.score, bo.score) == (None, 100)
    assert "a fault in minejudge itself (ZeroDivisionError" in ann.message


def busy_with(process, word):
    with suppress(psutil.Error):
        return any(
            word in " ".join(child.cmdline())
            for child in psutil.Process(process.pid).children(recursive=True)
        )


@pytest.mark.slow
@pytest.mark.parametrize("command", ["grade", "bench"])
@pytest.mark.parametrize("name", ["a.cpp", "a.js"])
def test_ctrl_c_stops_a_compiler_or_a_script_that_is_loading(
    judge, write, compiler_that, command, name
):
    """Each would go on for far longer than the test waits."""
    need_toolchain("javascript")
    compiler_that("exec sleep 58")
    script = "require('child_process').execSync('sleep 58');\n" + JS
    with judge.start(command, write(name, CPP if name == "a.cpp" else script)) as process:
        assert eventually(lambda: busy_with(process, "sleep 58"), seconds=60)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=8) == 130


def test_a_killed_mark_leaves_no_students_file(judge, write, tmp_path):
    write("class/ann.py", doing("time.sleep(58)"))
    stale = write("temp/minejudge-work-old/files/0/a.py", "")
    write("temp/minejudge-work-old/.in-use", "")
    judge.env["TMPDIR"] = str(tmp_path / "temp")
    with judge.start("mark", "class") as process:
        assert eventually(lambda: list(tmp_path.glob("temp/*/files/0/ann.py")))
        process.kill()
    assert not stale.exists()
    assert eventually(lambda: not list(tmp_path.glob("temp/*/files")))
