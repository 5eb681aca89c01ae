import os

from helpers import RIGHT, doing

from minejudge.files.workspace import Workspace
from minejudge.workbench import watching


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
            assert until("Error: mine: no such")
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


def test_watch_polls_once_the_systems_limit_is_reached(write, tmp_path, monkeypatch):
    import watchfiles

    path = write("solutions/mine.py", RIGHT)

    def watch(*folders, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", watch)
    saves = watching.Saves(Workspace(tmp_path, is_checkout=False), [])
    saves.wait_for_solutions()
    path.write_text(RIGHT + "# saved")
    assert ([result.name for result in saves.wait_for_solutions().solutions], saves.is_polling) == (
        ["mine"],
        True,
    )
