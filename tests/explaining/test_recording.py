"""One form of recording, in every language."""

import pytest
from helpers import FIXTURES, RIGHT, compiled_ones_slow, doing, need_toolchain, position

from minejudge.explaining.recording.tape import read_tape
from minejudge.explaining.trying import try_once
from minejudge.kata.board import paint
from minejudge.kata.cases import solved
from minejudge.reading.source import Source
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Outcome

STYLES = FIXTURES / "styles"
CASE = solved("it", position("EEE/EEE/EEM", 0, 0))
LOUD = {
    "it.py": 'def update_board(b, click):\n    n = 7\n    print("héllo")\n    while n: b[0][0] = "B"\n',
    "it.js": 'function updateBoard(b, click) {\n  let n = 7;\n  console.log("héllo");\n  while (n) b[0][0] = "B";\n}',
    "it.java": "class Solution { char[][] updateBoard(char[][] b, int[] click) {\n  int n = 7;\n  System.out.println(\"héllo\");\n  while (n > 0) b[0][0] = 'B';\n  return b; } }",
    "it.cpp": "vector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& click) {\n  int n = 7;\n  cout << \"héllo\\n\";\n  while (n) b[0][0] = 'B';\n  return b; }",
}


def tried(path, case=CASE, seconds=20):
    source = Source.at(path)
    need_toolchain(source.language.name)
    return try_once(source, case, Limits(seconds=seconds, patience=seconds))


@pytest.mark.parametrize(
    "name",
    compiled_ones_slow(
        ["member_copy.cpp", "Breadth.java", "functional.js", "helpers.ts", "nested.py"]
    ),
)
def test_the_writes_add_up_to_the_answer_and_each_is_on_a_line_that_assigns(name):
    found = tried(STYLES / name)
    steps, lines = found.recording.steps, found.code.split("\n")
    writes = {write.cell: write.text for step in steps for write in step.writes}
    assert paint(CASE.position.board, writes) == CASE.expected
    assert all("] = " in lines[step.line - 1] for step in steps if step.writes)
    assert (found.recording.is_complete, steps[0].frame.depth) == (True, 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", LOUD)
def test_an_endless_loop_gives_its_first_steps_with_values_and_prints(write, name):
    found = tried(write(name, LOUD[name]), seconds=0.5)
    steps = found.as_data()["steps"]
    assert (found.result.verdict, found.recording.is_complete, len(steps)) == ("TLE", False, 20_000)
    assert [(s["line"], s["printed"]) for s in steps if s["printed"]] == [(3, "héllo\n")]
    assert [(s["line"], s["writes"]) for s in steps if s["writes"]] == [(4, [[0, 0, "B"]])]
    assert steps[2]["values"] == {"b": "the board", "click": "[0, 0]", "n": "7"}
    assert found.result.explanation.story.startswith("line 4 was still looping after")


def test_no_more_of_a_large_value_is_looked_at_than_is_shown(write):
    source = doing("wide = [[0] * 1000]\nlong = ['x' * 999, 7]\npass")
    values = tried(write("it.py", source)).as_data()["steps"][2]["values"]
    assert values["wide"].endswith("0, ... 1000 in all]]")
    assert values["long"] == "['" + "x" * 598


def test_a_write_after_a_call_belongs_to_the_line_that_made_the_call(write):
    code = "def face():\n    return 'B'\ndef update_board(b, click):\n    b[0][0] = face()\n    return b\n"
    steps = tried(write("it.py", code), solved("it", position("E", 0, 0))).as_data()["steps"]
    assert [(s["line"], s["depth"], s["writes"]) for s in steps] == [
        (4, 1, []),
        (2, 2, []),
        (4, 1, [[0, 0, "B"]]),
        (5, 1, []),
    ]


def test_code_that_answers_differently_when_watched_keeps_its_verdict(write):
    found = tried(write("it.py", doing("if sys.gettrace(): return board")))
    assert (found.result.verdict, found.recording) == ("AC", None)
    assert "could not follow" in found.result.notes[0]


def test_a_tape_that_the_solution_scribbled_on_is_read_as_far_as_it_makes_sense():
    tape = b"step 1\nleave\nenter f\tx=1\nwrite 0 9 9 66\nstep x\nstep 2\tx\nwrite 0 0 0 66\n\xff\nstep 3"
    [step] = read_tape(tape, CASE.position, Outcome()).steps
    assert (step.line, step.values, step.writes[0].text) == (2, {"x": "1"}, "B")


def test_a_line_knows_the_cells_that_it_is_about(write):
    found = tried(write("it.py", RIGHT))
    writers = [step for step in found.recording.steps if step.writes]
    assert [found.map.cells(step) for step in writers] == [[s.writes[0].cell] for s in writers]
    assert found.map.worklists == {"todo"}


RECORDINGS = FIXTURES / "recordings"
OWN_METHODS = {
    "it.py": "class Bag(list):\n    def __iter__(self): print('ran')\n    def __len__(self): print('ran')\n    def __repr__(self): print('ran')\n    def __getattr__(self, name): print('ran')\ndef update_board(b, click):\n    bags = [Bag([1])]\n    return b\n",
    "it.js": "class Bag extends Set {\n  get size() { console.log('ran'); }\n  [Symbol.iterator]() { console.log('ran'); }\n  look(no) { if (no) return this.size; }\n}\nfunction updateBoard(b, click) {\n  const bag = new Bag();\n  bag.look();\n  return b;\n}",
    "it.cpp": 'struct Bag { using const_iterator = const int*; const int* begin() const { puts("ran"); return 0; } const int* end() const { return 0; } };\nvector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& click) {\n  Bag bag = {};\n  return b; }',
}


@pytest.mark.parametrize("name", compiled_ones_slow(OWN_METHODS))
def test_showing_a_value_runs_none_of_the_solutions_methods(write, name):
    steps = tried(write(name, OWN_METHODS[name])).recording.steps
    assert [step.printed for step in steps] == [""] * len(steps) != []


@pytest.mark.parametrize(
    "name",
    compiled_ones_slow(["tables.cpp", "Recursive.java", "closure.js", "stack.ts", "nested.py"]),
)
def test_the_reads_of_the_board_are_recorded(name):
    accesses = tried(STYLES / name, solved("it", position("EM/EE", 0, 0))).recording.accesses
    assert {(access.row, access.col) for access in accesses} == {(0, 0), (0, 1), (1, 0), (1, 1)}


def test_a_generator_keeps_its_place_among_the_calls():
    steps = tried(
        RECORDINGS / "generator_depth.py", solved("it", position("EEEE", 0, 0))
    ).recording.steps
    walks = dict.fromkeys(step.frame for step in steps if step.frame.function == "walk")
    assert [frame.depth for frame in walks] == [2, 3, 4, 5]


def test_a_line_separator_in_a_comment_shifts_no_line():
    assert tried(RECORDINGS / "line_separator.js").result.line == 9


def test_a_string_of_two_characters_has_the_right_type():
    assert tried(RECORDINGS / "two_characters.js").call.mistyped == ()


@pytest.mark.slow
def test_the_recording_of_cpp_is_true():
    unsigned = tried(RECORDINGS / "size_t.cpp").recording.steps
    assert str(2**64 - 1) in {step.values.get("top") for step in unsigned}
    assert 10 not in [
        clue.line for clue in tried(RECORDINGS / "print_blamed.cpp").result.explanation.clues
    ]
    assert "out 00" in tried(RECORDINGS / "freopen_hides_prints.cpp").call.output
