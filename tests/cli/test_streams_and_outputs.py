"""Files that must survive, and streams and paths that must not hang the judge."""

import os
import subprocess

import pytest
from helpers import FIXTURES, RIGHT

from minejudge.results import store
from minejudge.views import words


@pytest.mark.slow
@pytest.mark.linux
def test_files_are_written_though_nobody_reads_the_output(judge, write, few, tmp_path):
    write("marks.csv", "old")
    with judge.start("bitboard", *few, "--csv", "marks.csv") as process:
        process.stdout.close()
        assert process.wait(timeout=90) == 0
        assert process.stderr.read() == ""
    assert "bitboard,AC" in (tmp_path / "marks.csv").read_text()
    assert store.load(tmp_path / "reports/0001.json").benchmarks


@pytest.mark.linux
@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("cases list >/dev/full", "no space left"),
        ("cases list >&-", "standard output: it is closed"),
        ("cases add - <&-", "standard input: is closed"),
        ("play <&-", "standard input: is closed"),
        ("grade pipe.py", "is a pipe"),
        ("grade loop.py", "too many levels of symbolic links"),
        ("report pipe.json", "named pipe"),
        ("compare loop.json loop.json", "too many levels of symbolic links"),
        ("grade bitboard --cases pipe.json", "named pipe"),
    ],
)
def test_a_bad_stream_or_path_gets_a_message(judge, tmp_path, command, message):
    for suffix in "py", "json":
        os.mkfifo(tmp_path / f"pipe.{suffix}")
        os.symlink(f"loop.{suffix}", tmp_path / f"loop.{suffix}")
    shell = ["sh", "-c", f'"$@" {command}', "sh", *judge.command]
    done = subprocess.run(
        shell, cwd=tmp_path, env=judge.env, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 2
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("name", ["Solution.java", "notes.txt", "a.ipynb", "cases/other.json"])
def test_an_output_never_replaces_someones_work(judge, write, few, name):
    content = '{"board": ["E"], "click": [0, 0]}' if name.endswith("json") else RIGHT
    path = write(name, content)
    assert "overwritten" in judge("grade", "bitboard", *few, "--csv", name, status=2).stderr
    assert path.read_text() == content


def test_a_replaced_clock_spoils_no_report(judge, tmp_path):
    judge("bench", FIXTURES / "faults/mock_clock.py", "--quick", "--size", 20, "--family", "empty")
    assert store.load(tmp_path / "reports/0001.json").benchmarks[0].stats.min > 1e-6


@pytest.mark.parametrize(
    ("platform", "quoted"), [("linux", "'my (1).py'"), ("win32", '"my (1).py"')]
)
def test_a_command_to_type_is_quoted_for_the_users_shell(monkeypatch, platform, quoted):
    monkeypatch.setattr(words.sys, "platform", platform)
    assert (words.quoted("my (1).py"), words.quoted("a/b.py")) == (quoted, "a/b.py")


def test_no_output_replaces_a_report_or_a_case_file(judge, write, few, tmp_path):
    judge("bench", "stack_dfs", "--quick", "--size", 5, "--family", "empty", status=0)
    judge("bench", "stack_dfs", "--quick", "--size", 5, "--family", "empty", "--json", "kept.json")
    write("cases/mine.json", '[{"name": "half written"')
    files = [tmp_path / name for name in ("reports/0001.json", "kept.json", "cases/mine.json")]
    before = [file.read_bytes() for file in files]
    for file in files:
        assert "would be overwritten" in judge("report", "--html", file, status=2).stderr
    judge("grade", "stack_dfs", *few, "--json", "reports/0001.json", status=2)
    assert [file.read_bytes() for file in files] == before
    judge("grade", "stack_dfs", *few, "--json", "kept.json", status=0)
