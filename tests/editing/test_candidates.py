"""Which edit comes first. No code is run here."""

import pytest
from helpers import FIXTURES

from minejudge.editing.candidates import FailureHints, candidates
from minejudge.kata.mistakes import MistakeKind
from minejudge.languages.registry import by_suffix

STYLES = FIXTURES / "styles"


def squeezed(text):
    return "".join(text.split())


@pytest.mark.parametrize(
    ("name", "right", "slip", "within"),
    [
        ("nested.py", "count += 1", "count + 1", 1),
        ("nested.py", "len(board[0])", "len(len[0])", 80),
        ("levels.py", "found.append((r, c))", "found.append((c, r))", 10),
        ("levels.py", "r < 0 or c < 0", "r < 0 and c < 0", 40),
        (
            "tables.cpp",
            "void dfs(vector<vector<char>>& board",
            "void dfs(vector<vector<char>> board",
            5,
        ),
        ("tables.cpp", "{-1, 0, 1, -1, 1, -1, 0, 1}", "{-1, 0, 1, -1, 1, -1, 0, 0}", 2),
        ("queue.cpp", "\n            q.pop();", "", 10),
        ("Fields.java", "y < height && x < width", "y < width && x < height", 100),
        ("Fields.java", "near += mine(y, x - 1)", "near = mine(y, x - 1)", 1000),
        ("Fields.java", "open(y, x - 1); open(y, x + 1);", "open(y, x - 1); open(y, x - 1);", 2),
    ],
)
def test_the_edit_that_undoes_a_slip_is_among_the_first(name, right, slip, within):
    text = (STYLES / name).read_text("utf-8")
    found = candidates(text.replace(right, slip, 1), by_suffix(STYLES / name), FailureHints())
    first = [squeezed(candidate.text) for candidate, _ in zip(found, range(within), strict=False)]
    assert squeezed(text) in first


def test_a_queued_cell_is_never_marked_as_a_mine_that_went_off():
    path = FIXTURES / "hints/late_mark.py"
    text = path.read_text()
    for candidate in candidates(
        text, by_suffix(path), FailureHints(mistake=MistakeKind.MARKS_TOO_LATE)
    ):
        assert candidate.text.count('] = "X"') <= text.count('] = "X"')


@pytest.mark.parametrize("path", sorted(STYLES.iterdir()), ids=lambda path: path.name)
def test_every_edit_has_a_reason_and_most_leave_code_that_parses(path):
    language, text = by_suffix(path), path.read_text("utf-8")
    found = list(candidates(text, language, FailureHints()))[::20]
    assert all(candidate.why for candidate in found)
    sound = [
        language.parse(candidate.text).has_error <= language.parse(text).has_error
        for candidate in found
    ]
    assert sum(sound) > 0.9 * len(found)
