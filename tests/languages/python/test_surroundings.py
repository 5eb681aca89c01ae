import os

import pytest
from helpers import FIXTURES, SOLVE, doing, position

from minejudge.kata.cases import solved

FAULTS = FIXTURES / "faults"


@pytest.mark.linux
def test_a_solution_may_raise_its_own_stack_limit(grade):
    body = "resource.setrlimit(resource.RLIMIT_STACK, (HARD, HARD))"
    import resource

    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    assert grade(doing(body, f"import resource\nHARD = {hard}")).verdict == "AC"


def test_numba_may_keep_its_cache(grade):
    pytest.importorskip("numba")
    result = grade(FAULTS / "numba_cache.py")
    assert (result.verdict, result.left_out) == ("AC", ())


def test_writing_to_a_neighbour_by_its_relative_name_leaves_it_as_it_was(grade, write):
    log = write("log.txt", "mine")
    assert grade(doing("open('log.txt', 'a').write('x')")).verdict == "AC"
    assert log.read_text() == "mine"


def test_a_relative_python_path_works(judge, write, few):
    write("lib/shared.py", SOLVE)
    write("in/it.py", "from shared import solve as update_board")
    judge.env["PYTHONPATH"] += os.pathsep + "lib"
    judge("grade", "in/it.py", *few, status=0)


def test_recursion_through_a_cache_is_accepted_on_every_python(grade):
    large = solved("large", position("/".join(["E" * 50] * 50), 0, 0))
    assert grade(FIXTURES / "elsewhere/cached_recursion.py", cases=[large]).verdict == "AC"


def test_type_hints_do_not_confuse_the_profile(judge, write):
    hinted = "def slow(n: int) -> int:\n    return sum(range(n))\n"
    profile = judge.json(
        "profile", write("a.py", doing("slow(10**6)", hinted)), "--size", 10, status=0
    )
    assert profile["lines"][0]["line"] == 2
