"""`history`, and past versions as names. The times are fed in."""

import hashlib
import subprocess
from dataclasses import replace

import pytest
from fed_reports import benchmark, report
from helpers import RIGHT, Flat, doing

from minejudge.kata.families import HEADLINE_FAMILIES
from minejudge.kata.verdict import Verdict
from minejudge.results import store
from minejudge.results.model import Params
from minejudge.testing import load


@pytest.fixture
def save(write, tmp_path):
    def save(text, seconds=None, size=200, **noise):
        """Save a report of a version, which is wrong if it has no time."""
        data = text if isinstance(text, bytes) else text.encode()
        path, digest = write("solutions/it.py", data), hashlib.sha256(data).hexdigest()[:16]
        sources = {"it.py": data.decode("utf-8-sig").replace("\r\n", "\n")}
        verdict = Verdict.AC if seconds else Verdict.WA
        result = Flat.made("it", str(path), digest, verdict, sources=sources, data_files={})
        timed = [
            replace(benchmark(seconds, **noise), params=Params("it", family, size))
            for family in (HEADLINE_FAMILIES if seconds else ())
        ]
        return store.save(replace(report(*timed), solutions=(result,)), tmp_path / "reports")

    return save


def test_each_version_has_its_change_and_the_best_is_not_the_luckiest(judge, save):
    save("a", 0.2), save("a", 0.2), save("wrong"), save("b", 0.1), save("a", 0.2)
    save("on a fast day", 0.15, machine=0.5), save("noisy", 0.18, machine=0.5, noise=0.5)
    versions = judge.json("history", "it", status=0)["versions"]
    assert [(one["report"], one["verdict"], one["changes"]["dense"]) for one in versions] == [
        *((1, "AC", None), (3, "WA", None), (4, "AC", "faster"), (6, "AC", "slower")),
        (7, "AC", None),
    ]
    assert versions[3]["seconds"]["empty"] < versions[2]["seconds"]["empty"]
    assert [bool(one["best_on"]) for one in versions[:4]] == [False, False, True, False]
    shown = judge("history", "it", status=0).stdout
    table = shown.partition("* The best")[0].splitlines()
    assert max(map(len, table)) <= 80
    assert all(words in shown for words in ("100 ms*", "Wrong answer", "cannot tell"))
    assert judge("history", "it", "--json").stdout == judge("history", "it", "--json", "-").stdout
    assert judge("history", status=0).stdout.splitlines()[1].split()[:2] == ["it", "5"]


@pytest.mark.parametrize("data", [b"a = 1", "\ufeffa = '\u00e9'\r\nb = 2\r\n".encode()])
def test_a_version_comes_back_byte_for_byte(judge, save, data):
    save(data, 0.1), save("later", 0.1)
    command = [*judge.command, "history", "it", "--show", "1"]
    assert subprocess.check_output(command, cwd=judge.folder, env=judge.env) == data


def test_a_diff_runs_to_another_version_or_to_the_file_as_it_is(judge, save, write):
    save("one\n", 0.1), save("two\n", 0.1), write("solutions/it.py", "three")
    assert judge("history", "it", "--diff", 1, 2, status=0).stdout.endswith("-one\n+two\n")
    assert "-one\n+three\n\\ No newline" in judge("history", "it", "--diff", 1).stdout
    assert "has no version 9" in judge("history", "it", "--diff", 9, status=2).stderr
    assert "no saved report holds it" in judge("history", "other", status=2).stderr


def test_a_report_that_was_saved_again_counts_and_a_damaged_one_is_named(judge, save):
    first, second, _ = save("a", 0.1), save("b", 0.1), save("c", 0.1)
    first.write_text(first.read_text(), "utf-16"), second.write_text(second.read_text()[:99])
    (judge.folder / "solutions/it.py").unlink()
    done = judge("history", "it", "--json", status=0)
    assert (done.stdout.count('"report"'), "0002.json: corrupt" in done.stderr) == (2, True)


def test_the_page_does_not_call_a_file_unchanged_that_changed_in_between(judge, save):
    save("a", 0.1), save("b", 0.1, size=30), (last := save("a", 0.1))
    judge("report", status=0)
    page = last.with_suffix(".html").read_text("utf-8")
    assert ("Unchanged" in page, "Back to an earlier version" in page) == (False, True)
    assert "not timed on these boards" in page


def test_a_past_version_can_be_named_wherever_a_solution_can(judge, save, commit, few, monkeypatch):
    save(doing("return board")), commit(), save(RIGHT, 0.1)
    for name in "it@1", "it@HEAD":
        shown = judge("grade", name, status=1).stdout
        assert (f"minejudge explain {name}" in shown, "minejudge-work" in shown) == (True, False)
    judge("try", "it@1", "EE", "--click", "0,0", status=1)
    judge("profile", "it@2", "--size", 10, status=0)
    assert len(judge.json("grade", "it@1", "it", *few)["solutions"]) == 2
    monkeypatch.chdir(judge.folder)
    assert load("it@1")([["E"]], [0, 0]) == [["E"]]
