import os
import shutil

import pytest
from helpers import RIGHT, doing, eventually

from minejudge.files.workspace import Workspace
from minejudge.workbench import watching
from minejudge.workbench.watching import Watcher


def test_watch_regrades_on_every_kind_of_save(judge, write, few):
    path = write("solutions/mine.py", "def update_board(")
    with judge.start("watch", "mine", *few) as process:

        def until(text):
            return any(text in line for line in process.stdout)

        try:
            assert until("Cannot be loaded")
            write("solutions/mine.py", doing("return board"))
            assert until("Wrong answer")
            path.unlink()
            assert until("has been deleted")
            os.replace(write("solutions/.mine.swp", "from helper import update_board"), path)
            assert until("No module named 'helper'")
            write("solutions/helper.py", RIGHT)
            assert until("Accepted")
        finally:
            process.kill()


def test_watch_abandons_a_run_when_the_file_is_saved_again(judge, write, few):
    write("solutions/mine.py", doing("time.sleep(999)"))
    with judge.start("watch", "mine", *few, "--time-limit", 999) as process:
        try:
            assert "---" in process.stdout.readline()
            write("solutions/mine.py", RIGHT)
            assert any("Accepted" in line for line in process.stdout)
        finally:
            process.kill()


@pytest.fixture
def watcher(write, tmp_path):
    write("solutions/mine.py", "from helper import update_board")
    write("solutions/helper.py", "from inner import *")
    write("solutions/inner.py", RIGHT)
    write("solutions/other.py", RIGHT)
    return Watcher(Workspace(tmp_path, is_checkout=False), [], [])


def versions(watcher):
    return {solution.name: version for solution, version in watcher.snapshot.versions.items()}


def outdated_after(watcher, change):
    before = versions(watcher)
    change()
    assert eventually(watcher.has_changed)
    return {name for name in before if versions(watcher).get(name) != before[name]}


def test_a_version_follows_the_file_its_helpers_and_the_cases(watcher, write, tmp_path):
    assert outdated_after(watcher, (tmp_path / "solutions/helper.py").unlink) >= {"mine"}
    assert outdated_after(watcher, lambda: write("solutions/other.py", RIGHT + "#")) == {"other"}
    assert outdated_after(watcher, lambda: write("solutions/old/other.py", RIGHT)) == {"other"}
    assert outdated_after(watcher, lambda: write("cases/mine.json", "[]")) == set(versions(watcher))


def test_a_folder_that_is_replaced_is_still_watched(watcher, write, tmp_path):
    outdated_after(watcher, lambda: shutil.rmtree(tmp_path / "solutions"))
    assert (versions(watcher), "new mine" in watcher.snapshot.problem) == ({}, True)
    outdated_after(watcher, lambda: write("solutions/mine.py", RIGHT))
    assert outdated_after(watcher, lambda: write("solutions/mine.py", RIGHT + "#")) == {"mine"}


def test_two_saves_with_one_time_and_size_are_told_apart(watcher, tmp_path, monkeypatch):
    path, stat = tmp_path / "solutions/other.py", type(tmp_path).stat
    frozen = path.stat()
    monkeypatch.setattr(watching, "COARSE_SECONDS", 3600)
    monkeypatch.setattr(
        type(path), "stat", lambda self, **given: frozen if self == path else stat(self, **given)
    )
    assert outdated_after(watcher, lambda: path.write_text(RIGHT.replace('"B"', '"0"'))) == {
        "other"
    }


def watcher_in(folder, monkeypatch, *paths):
    monkeypatch.chdir(folder)
    return Watcher(Workspace(folder, is_checkout=False), paths, [])


def names_after_a_change(watcher):
    eventually(watcher.has_changed)
    return [solution.name for solution in watcher.snapshot.versions]


@pytest.mark.parametrize(("name", "other"), [("mine", "mine_old"), ("bitboard", "b")])
def test_a_watched_name_stays_with_its_file(write, tmp_path, monkeypatch, name, other):
    path, _ = write(f"solutions/{name}.py", RIGHT), write(f"solutions/{other}.py", RIGHT)
    watcher = watcher_in(tmp_path, monkeypatch, name)
    path.unlink()
    assert (names_after_a_change(watcher), "deleted" in watcher.snapshot.problem) == ([], True)
    path.write_text(RIGHT)
    assert (names_after_a_change(watcher), watcher.snapshot.problem) == ([name], "")


@pytest.mark.parametrize(("named", "file"), [("n.txt", "n.txt"), ("../data", "../data/deep/n")])
def test_a_data_file_that_the_code_names_is_part_of_its_version(
    write, tmp_path, monkeypatch, named, file
):
    write("solutions/mine.py", f"{RIGHT}PATH = {named!r}"), write("solutions/other.py", RIGHT)
    watcher = watcher_in(tmp_path, monkeypatch, "mine", "other")
    for content in "1", "22":
        before = list(watcher.snapshot.versions.values())
        write(os.path.normpath(f"solutions/{file}"), content)
        names_after_a_change(watcher)
        after = watcher.snapshot.versions.values()
        assert [old == new for old, new in zip(before, after, strict=True)] == [False, True]


def test_in_a_repository_a_solution_in_a_new_folder_is_found(write, tmp_path, monkeypatch):
    watcher = watcher_in(tmp_path, monkeypatch)
    write("medium/0529-minesweeper/answer.py", RIGHT)
    assert names_after_a_change(watcher) == ["answer"]
