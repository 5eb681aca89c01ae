"""Solutions in documents, pasted from pages, among other files, and with habits of their own."""

import html
import textwrap

import pytest
from helpers import FIXTURES, RIGHT, SOLVE, as_class, doing, position

from minejudge.kata.cases import solved

FAULTS = FIXTURES / "faults"
CLASS = as_class()
BROKEN = doing("1 / 0")
LARGE = solved("large", position("/".join(["E" * 50] * 50), 0, 0))


@pytest.mark.parametrize(
    "name",
    [
        "mp_pool.py",
        "builtins_new.py",
        "shadowed/sol.py",
        "datafile/sol.py",
        "prose_names_a_local.py",
        "python2_filter.py",
        "notebook.ipynb",
        "quoted_fence.md",
        "line_numbers.py",
        "curly_quotes.py",
    ],
)
def test_a_right_sample_is_accepted(grade, stored_cases, name):
    result = grade(FAULTS / name, cases=[*stored_cases[:40], LARGE])
    assert (result.verdict, result.message) == ("AC", "")


def numbered(text, form):
    return "".join(form.format(n, line) for n, line in enumerate(text.splitlines(True), 1))


KEPT = {
    "tildes in a list": ("a.md", "1. Mine:\n\n" + textwrap.indent(f"~~~py\n{CLASS}~~~\n", "   ")),
    "unclosed fence": ("a.md", f"# Idea\n````\n{CLASS}"),
    "helper in another fence": ("a.md", f"```\n{SOLVE}```\n```sh\nexit 1\n```\n```python\ndef update_board(b, c):\n    return solve(b, c)\n```"),
    "fence in a docstring": ("a.py", f'"""\n```\ndef update_board(b, c): return b\n```\n"""\n{RIGHT}'),
    "quoted as in mail": ("a.txt", textwrap.indent(CLASS, "> ")),
    "capital suffix": ("A.PY", CLASS),
    "numbers glued on": ("a.py", numbered(CLASS, "{}{}")),
    "numbers and tabs": ("a.py", numbered(CLASS, "{:6}\t{}")),
    "numbers padded behind": ("a.py", numbered(CLASS, "{:<4}{}")),
    "numbers and bars": ("a.py", numbered(CLASS, "{:2} | {}")),
    "numbers on lines of their own": ("a.py", numbered(CLASS, "{}\n{}")),
    "prompts": ("a.py", ">>> " + RIGHT.replace("\n", "\n... ") + "\n>>> 1 + 1\n2\n"),
    "a doctest": ("a.py", doing('"""\n>>> update_board([["M"]], [0, 0])\n[["X"]]\n"""')),
    "entities": ("a.py", html.escape(doing("assert 0 < 1 > 0"))),
    "double curly quotes": ("a.py", CLASS.replace('"M"', "\u201cM\u201d")),
    "no-break spaces in cp1252": ("a.py", CLASS.replace("    ", "\u00a0" * 4).encode("cp1252")),
    "a declared code page": ("a.py", f"# coding: shift_jis\nS = '表'\n{doing('S')}".encode("shift_jis")),
    "Python 2 division": ("a.py", doing("for i in xrange(1): board[i / 2]; i /= 2; [0][i]")),
    "Python 2 lists": ("a.py", doing("print range(1) + map(abs, [1]), {}.has_key(1), zip()[:1]")),
    "Python 3 division": ("a.py", doing("assert f'{1 / 2}' == '0.5'; xrange(1)")),
    "a process pool": ("a.py", doing("with ProcessPoolExecutor(1) as p: return p.submit(solve, board, click).result()", "from concurrent.futures import ProcessPoolExecutor")),
    "a spawned pool": ("a.py", doing("if click[1]:\n    with mp.get_context('spawn').Pool(1) as p: return p.apply(solve, (board, click))", "import multiprocessing as mp")),
}  # fmt: skip


@pytest.mark.parametrize("kind", KEPT)
def test_a_right_solution_is_accepted_as_it_is_kept(grade, kind):
    name, content = KEPT[kind]
    result = grade(content, name=name)
    assert (result.verdict, result.message) == ("AC", "")


def test_a_line_in_markdown_is_the_documents_own(grade):
    text = f"Intro\n\n> ```\n{textwrap.indent(BROKEN, '> ', lambda _: True)}> ```\n"
    assert "1 / 0" in text.split("\n")[grade(text, name="a.md").line - 1]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.go", "func updateBoard() {}", "this is Go, which minejudge does not read"),
        ("a.docx", b"PK\3\4", "this is a Word document"),
        ("a.py", b"%PDF-1.7", "this is a PDF"),
        ("a.ipynb", '{"cells": [', "line 1, column 12: not a whole notebook"),
        ("a.ipynb", "[1]", "no list of cells"),
    ],
)
def test_a_format_that_is_not_read_is_named(grade, name, content, words):
    result = grade(content, name=name)
    assert result.verdict == "CE"
    assert words in result.message


def test_each_version_in_a_file_can_be_picked_by_its_line(grade):
    path = FAULTS / "two_solution_classes.py"
    assert grade(path).notes[0].endswith("give its line: two_solution_classes.py::1")
    assert [grade(path, pick=line).verdict for line in ("1", "19", "17")] == ["WA", "AC", "CE"]
    twice = CLASS + "    def updateBoard(self, board, click):\n        return board\n"
    assert [grade(twice, pick=line).verdict for line in (None, "2")] == ["WA", "AC"]
