import os

import pytest
from helpers import FIXTURES, SOLVE, doing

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
