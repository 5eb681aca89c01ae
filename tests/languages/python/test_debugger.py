from helpers import RIGHT, doing


def test_debug_stops_at_the_first_line_and_draws_the_board(judge, write):
    write("it.py", doing("print('hello', deque)").replace('"B"', '"0"'))
    shown = judge("debug", "it.py", stdin="n\nboard\nc\n", status=1).stdout
    assert "-> print('hello', deque)" in shown
    assert "hello <class" in shown
    assert "now        expected\n  0 *E          B" in shown
    assert "It returned:\n     now        expected\n  0 *0 " in shown


def test_a_breakpoint_is_noted_by_grading_and_honoured_by_debug(judge, write, grade):
    path = write(
        "it.py",
        RIGHT.replace('"B"', '"0"').replace(
            "            todo +=", "            breakpoint()\n            todo +="
        ),
    )
    assert "Ignored the breakpoint() on line 14" in grade(path).notes[0]
    assert "(Pdb) 0\n" in judge("debug", "it.py", stdin="p mines\nq\n", status=1).stdout
