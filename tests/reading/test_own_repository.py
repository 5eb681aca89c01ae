"""The judge in a repository that holds many LeetCode problems."""

import pytest
from helpers import RIGHT, as_class

from minejudge.reading.other_problems import of_other_problems

TWO_SUM = "class Solution:\n    def twoSum(self, nums, target):\n        return [0, 1]\n"
LAYOUTS = {
    "LeetHub": "{number:04}-{slug}/{number:04}-{slug}.py",
    "leetgo": "python/{number:04}.{slug}/solution.py",
    "VS Code": "{number}.{slug}.py",
    "by language": "python/{slug}.py",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_only_this_kata_is_graded(judge, write, few, layout):
    for number in 1, 289, 1529:
        write(layout.format(number=number, slug=f"problem-no-{number}"), TWO_SUM)
    mine = write(layout.format(number=529, slug="minesweeper"), as_class())
    for arguments in [], ["."], ["529"], ["sweep"]:
        report = judge.json("grade", *arguments, *few, status=0)
        assert [result["path"] for result in report["solutions"]] == [str(mine)]
    [skipped] = judge.json("grade", *few)["skipped"]
    assert skipped["reason"].startswith("3 files of other problems")


@pytest.mark.parametrize("code", ["", "class Solution:\n    def solve(", TWO_SUM])
def test_a_broken_file_that_is_named_for_the_kata_is_reported(judge, write, few, code):
    write("0001-two-sum/solution.py", TWO_SUM)
    write("0529-minesweeper/solution.py", code)
    assert "0529-minesweeper" in judge("grade", *few, status=2).stderr


def test_what_may_be_an_attempt_is_never_passed_over(write, tmp_path):
    attempts = [
        write("alice.py", as_class().replace("updateBoard", "reveal")),
        write("bob.py", "print('to do')"),
        write("104_carol_smith.py", RIGHT),
    ]
    life = write("0289-game-of-life.py", "def update_board(board): pass")
    assert of_other_problems([*attempts, life], tmp_path, is_a_guess=False) == {life}


def test_an_ambiguous_name_lists_its_matches(judge, write):
    write("python/sweeper_bfs.py", RIGHT)
    write("python/sweeper_dfs.py", RIGHT)
    error = judge("grade", "sweeper", status=2).stderr
    assert "sweeper_bfs.py" in error
    assert "sweeper_dfs.py" in error


def test_the_shipped_solutions_never_stand_in_unannounced(judge, write, few):
    judge("grade", *few, status=2)
    write("0001-two-sum.py", TWO_SUM)
    judge(*few, status=2)
    judge("grade", "529", status=2)
    mine = write("python/stack_dfs.py", RIGHT)
    assert judge.json("grade", "stack_dfs", *few)["solutions"][0]["path"] == str(mine)


def test_lines_are_cited_as_links(judge, write, few):
    write("python/529.py", RIGHT.replace('"B"', '"0"'))
    assert "python/529.py:13\n" in judge("grade", *few).stdout.replace("\\", "/")
    write("python/529.py", RIGHT.replace("while todo:", "while todo"))
    assert "python/529.py:7" in judge("grade", *few).stdout.replace("\\", "/")


def test_a_script_that_only_mentions_the_function_is_not_taken_for_an_attempt(judge, write, few):
    write("tools/notes.py", "TODO = 'speed up update_board'\n")
    mine = write("python/flood.py", RIGHT)
    assert [result["path"] for result in judge.json("grade", *few)["solutions"]] == [str(mine)]
