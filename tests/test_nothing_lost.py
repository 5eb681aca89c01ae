"""Files that must survive, and streams and paths that must not hang the judge."""

import csv
import json
import os
import subprocess
from xml.etree import ElementTree

import pytest
from helpers import FIXTURES, RIGHT, doing

from minejudge.files.workspace import Workspace
from minejudge.grading import watching
from minejudge.kata.verdict import Verdict
from minejudge.results import store
from minejudge.results.model import SolutionResult, Sweep
from minejudge.views.exports import to_csv, to_junit


def test_cases_added_at_once_all_survive(judge, write, tmp_path):
    pastes = [write(f"{n}.txt", "E" * n + "M\n0 0") for n in range(1, 9)]
    adders = [judge.start("cases", "add", path) for path in pastes]
    assert all("Added" in adder.communicate(timeout=90)[0] for adder in adders)
    assert len(json.loads((tmp_path / "cases/mine.json").read_text())["cases"]) == 8


def test_duplicates_are_counted_and_not_listed(judge):
    shown = judge("cases", "add", "-", stdin="EM\n0 0\n\n" * 30, status=0).stdout
    assert shown.count("already there") == 1
    assert "Skipped 29 cases" in shown


@pytest.mark.linux
def test_files_are_written_though_nobody_reads_the_output(judge, write, few, tmp_path):
    write("marks.csv", "old")
    with judge.start("bitboard", *few, "--csv", "marks.csv") as process:
        process.stdout.close()
        assert process.wait(timeout=90) == 0
        assert "Traceback" not in process.stderr.read()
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
        ("grade --cases pipe.json", "named pipe"),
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


def test_an_incomplete_sweep_shows_in_the_exports():
    results = [SolutionResult("it", "it.py", "", Verdict.AC, sweep=Sweep(900, 33_792))]
    [row] = csv.DictReader(to_csv(results).splitlines())
    assert (row["sweep_run"], row["sweep_complete"]) == ("900", "no")
    assert "900 of 33,792" in ElementTree.fromstring(to_junit(results)).findtext(".//system-out")


def test_watch_abandons_a_run_when_the_file_is_saved_again(judge, write, few):
    write("solutions/mine.py", doing("time.sleep(999)"))
    with judge.start("watch", "mine", *few, "--time-limit", 999) as process:
        try:
            assert "---" in process.stdout.readline()
            write("solutions/mine.py", RIGHT)
            assert any("Accepted" in line for line in process.stdout)
        finally:
            process.kill()


def test_watch_polls_once_the_systems_limit_is_reached(write, tmp_path, monkeypatch):
    import watchfiles

    path = write("solutions/mine.py", RIGHT)

    def watch(*folders, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", watch)
    saves = watching.Saves(Workspace(tmp_path, is_checkout=False), [])
    saves.wait_for_solutions()
    path.write_text(RIGHT + "# saved")
    assert ([each.name for each in saves.wait_for_solutions().solutions], saves.is_polling) == (
        ["mine"],
        True,
    )
