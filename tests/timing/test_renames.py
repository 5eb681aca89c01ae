"""A solution's past is found under the name that it had then."""

import pytest
from helpers import RIGHT, doing
from wrong_solutions import QUEUE

from minejudge.kata.errors import InputError

SLOW = doing("if len(board) == 60: time.sleep(0.03)")


@pytest.mark.slow
@pytest.mark.parametrize("old", [RIGHT, QUEUE], ids=["edited", "rewritten"])
def test_a_file_that_was_renamed_and_slowed_fails_the_gate(judge, write, commit, old):
    path = write("old/a.py", old)
    commit()
    path.unlink(), path.parent.rmdir(), write("solutions/b.py", SLOW)
    commit()
    race = "compare", "b@HEAD~1", "b", "--fail-on-slower", "--family", "dense", "--size", 60
    found = judge.json(*race, status=1)
    assert (found["old"], found["solutions"][0]["slower"]) == ("a@HEAD~1", 1)


def test_of_several_solutions_that_are_gone_one_must_be_named(
    versions, write, commit, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    gone = [write("a.py", QUEUE), write("b.py", QUEUE + "# b"), write("notes.py", "x = 1")]
    commit()
    for path in gone:
        path.unlink()
    write("c.py", RIGHT)
    with pytest.raises(InputError, match=r"against a\.py@HEAD or b\.py@HEAD$"):
        versions.pair(("c@HEAD", "c"))
    assert versions.pair(("b.py@HEAD", "c"))[0].path.read_text() == QUEUE + "# b"


@pytest.mark.slow
def test_a_new_solution_is_told_that_nothing_was_compared(judge, write, commit):
    write("solutions/a.py", RIGHT), commit(), write("solutions/b.py", RIGHT)
    [warning] = judge.json("compare", "b@HEAD", "b", "--fail-on-slower", status=0)["warnings"]
    assert "nothing to compare b with" in warning
