import json
import os

import pytest
from helpers import FIXTURES, RIGHT, need_toolchain
from programs import JS

from minejudge.files.workspace import Workspace
from minejudge.reading.discovery import name_all, search

SAMPLES = [path for path in sorted(FIXTURES.glob("solutions/*/*.py")) if path.parent.name != "TLE"]


def test_a_folder_search_leaves_out_tests_helpers_and_environments(write, tmp_path):
    for name in ["a/sol.py", "b/sol.py", "b/random.py", "_x.py", ".git/x.py", "env/lib/x.py"]:
        write(f"solutions/{name}", "import random, util\nfrom sol import *\n" + RIGHT)
    for name in ["a/util.py", "a/test_sol.py", "tests/data.py", "env/pyvenv.cfg", "empty.py"]:
        write(f"solutions/{name}", "")
    paths, skipped, _ = search(Workspace(tmp_path, False), tmp_path)
    names = [solution.name for solution in name_all((path, None) for path in paths + paths)]
    assert names == ["empty", "a/sol", "random", "b/sol"]
    assert [(path.name, reason) for path, reason in skipped] == [
        ("test_sol.py", "a test"),
        ("util.py", "a helper that sol.py imports"),
        ("data.py", "a test"),
        ("_x.py", "its name, or its folder's, starts with _ or a dot; name it to have it graded"),
    ]


@pytest.mark.linux
def test_a_folder_run_loses_no_work_silently(write, tmp_path):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": RIGHT}]})
    for name in ["a.PY", "b.txt", "c.md", "_d.py", "_old/e.py", "f.py.bak", "real/g.py"]:
        write(f"in/{name}", RIGHT)
    write("in/h.ipynb", notebook)
    write("in/i.go", "func updateBoard()")
    write("in/j.pdf", "")
    write("in/README.md", "Write this:\n```\ndef update_board(board, click): ...\n```")
    write("in/notes.txt", "nothing here")
    folder = tmp_path / "in"
    os.mkfifo(folder / "pipe.py")
    os.symlink("real", folder / "link")
    os.symlink("loop.py", folder / "loop.py")
    paths, skipped, _ = search(Workspace(folder, False), folder)
    assert [path.name for path in paths] == ["a.PY", "b.txt", "c.md", "h.ipynb", "loop.py", "g.py"]
    names = {"README.md", "_d.py", "e.py", "f.py.bak", "i.go", "j.pdf", "link", "pipe.py"}
    assert {path.name for path, _ in skipped} == names


def test_a_file_that_would_be_accepted_if_named_is_graded_in_solutions(write, tmp_path):
    need_toolchain("javascript")
    write("solutions/a.js", JS.replace("var updateBoard", "globalThis['updateBoard']"))
    write("solutions/b.js", "console.log('updateBoard is in another file')")
    write("solutions/test_mine.py", RIGHT)
    write("solutions/test_it.py", "from test_mine import update_board")
    write("solutions/util.py", "from test_mine import update_board")
    write("solutions/z.py", "import util")
    paths, skipped, _ = search(Workspace(tmp_path, False), tmp_path)
    assert [path.name for path in paths] == ["a.js", "test_mine.py", "util.py", "z.py"]
    assert [path.name for path, _ in skipped] == ["b.js", "test_it.py"]
