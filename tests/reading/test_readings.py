"""Valid code reaches its toolchain as it is written."""

import shutil
from random import Random

import pytest
from helpers import FIXTURES, RIGHT, SMALL_CASES, as_class, compiled_ones_slow, need_toolchain
from programs import CPP, JAVA, JS, PROSE, TS

from minejudge.files.workspace import Workspace
from minejudge.kata.errors import NoVerdictError
from minejudge.languages.cpp.toolchain import feature_macros
from minejudge.reading.discovery import search
from minejudge.reading.source import Source
from minejudge.runner import child
from minejudge.runner.limits import Limits

VALID = FIXTURES / "valid"
TRAPS = [
    "}}", "{", "&lt; &quot;M&quot;", "// /* (", "it's", "\u201cM\u201d \u00a0 \u2013", "; print x <> y",
    "1: a\n2: b\n3: c\n4: d", ">>> def update_board(b, c):\n... return b", "> class Solution {\n> }",
    "~~~\nvar updateBoard = function (b, k) { return b; }\n~~~", "#include <bits/stdc++.h>",
    "import x from 'y';\nexport default x;", "package a.b;\npublic class Solution {",
]  # fmt: skip
SCRIPT_HOLDERS = [
    "/*\nTRAP\n*/",
    "const tN = `\nTRAP\n`;",
    "const tN = [/^\\/*}/, {\n1: 1,\n2: 2,\n3: 3,\n4: 4}];",
]
REWRITES = {  # The source; its signature, and others like it; and places at the top for a trap.
    "py": (
        RIGHT,
        "def update_board(board, click):",
        ["def update_board(\n    board: 'list', click, /, *, seen=None,\n) -> list:", "@(lambda f: f)\ndef updateBoard(board, click, *_):"],
        ['TN = """\nTRAP\n"""', "TN = {\n    1: 'a',\n    2: 'b',\n    3: 'c',\n    4: 'd',\n}"],
    ),
    "cpp": (
        CPP,
        "vector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& k)",
        ["auto updateBoard(auto& b, const vector<int>& k) -> vector<vector<char>>", "template <class G> G\nupdateBoard(G b, vector<int> k, int = max(1, 2)) noexcept"],
        ["/*\nTRAP\n*/", 'const char* tN = R"x(\nTRAP\n)x";', "#define OPENN {\nint fN() OPENN return '}'; }"],
    ),
    "java": (
        JAVA,
        "public char[][] updateBoard(char[][] b, int[] k)",
        ["char[][]\nupdateBoard(final char b[][], int... k) throws Exception", '@SuppressWarnings({"a"}) public final char[][] updateBoard(char[][] b, /* ) */ int[] k)'],
        ["/*\nTRAP\n*/", 'class TN { String t = """\nTRAP\n"""; char c = \'}\'; }'],
    ),
    "js": (
        JS,
        "var updateBoard = function(b, k)",
        ["const updateBoard = (b, [y, x], k = [y, x]) =>", "function updateBoard(b, k, seen)", "let updateBoard = solve; function solve(b, k = f({}))"],
        SCRIPT_HOLDERS,
    ),
    "ts": (
        TS,
        "function updateBoard(b: string[][], k: number[]): string[][]",
        ["function updateBoard<C extends string>(b: (C | string)[][], k: [number, number], seen?: Set<{a: 1}>)", "const updateBoard: (b: any, k: any) => any = (b, k) =>"],
        SCRIPT_HOLDERS,
    ),
}  # fmt: skip


def rewritten(suffix, seed):
    rng, (source, signature, others, holders) = Random(seed), REWRITES[suffix]
    assert signature in source
    parts = [source.replace(signature, others[seed % len(others)])]
    for number, trap in enumerate(rng.sample(TRAPS, 8)):
        holder = rng.choice(holders).replace("N", str(number))
        parts.insert(rng.randrange(len(parts) + 1), holder.replace("TRAP", trap) + "\n")
    return "".join(parts)


@pytest.fixture
def handed_over(monkeypatch):
    """Every text that is given to a compiler or a worker."""
    texts, start = [], child.Child.__init__

    def spy(self, program, *others):
        texts.extend(file.decode(errors="replace") for file in program.files.values())
        texts.extend(program.settings.values())
        start(self, program, *others)

    monkeypatch.setattr(child.Child, "__init__", spy)
    return texts


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("suffix", compiled_ones_slow(REWRITES))
def test_a_rewritten_solution_reaches_the_toolchain_unchanged(run, handed_over, suffix, seed):
    text = rewritten(suffix, seed)
    result = run(f"a.{suffix}", text)
    assert (result.verdict, result.message, result.notes) == ("AC", "", ())
    assert any(sent.endswith(text) for sent in handed_over)


def test_a_folder_run_finds_every_valid_sample_and_no_helper(tmp_path):
    for name in "cpp", "java", "typescript":
        need_toolchain(name)
    folder = shutil.copytree(VALID, tmp_path / "solutions")
    paths, skipped, _ = search(Workspace(tmp_path, False), folder)
    assert len(paths) == 17
    assert {path.name for path, _ in skipped} == {"sym.h", "Grid.java", "grid.cpp", "grid.h"}


HELPERS = ("sym", "Grid", "grid")
SAMPLES = sorted(path for path in VALID.rglob("*.*") if path.stem not in HELPERS)


@pytest.mark.parametrize("path", compiled_ones_slow(SAMPLES), ids=lambda path: path.name)
def test_a_valid_sample_is_accepted(grade, path):
    need_toolchain(Source.at(path).language.name)
    if path.name == "dropped_init.cpp" and "__cpp_lib_ranges" not in feature_macros(Limits()):
        with pytest.raises(NoVerdictError, match="it uses `views`"):
            grade(path, cases=SMALL_CASES)
        return
    result = grade(path, cases=SMALL_CASES, limits=Limits(seconds=20))
    assert (result.verdict, result.message) == ("AC", "")
    assert bool(result.notes) == (path.name == "TwoProblems.java")


@pytest.mark.slow
def test_a_whole_program_may_use_names_that_the_standard_library_has(run):
    whole = "#include <vector>\nusing std::vector;\nint count;\n" + CPP.replace(
        "return b;", "count++; return b;"
    )
    assert run("a.cpp", whole).verdict == "AC"


def test_a_rescue_that_does_not_help_is_not_taken(grade):
    result = grade(PROSE + (VALID / "keys_look_like_line_numbers.py").read_text())
    assert result.verdict == "AC"
    assert all(note.startswith("Skipped") for note in result.notes)


def test_a_rescue_is_noted_and_keeps_to_the_blocks_that_need_it(grade):
    pasted = (
        as_class()
        .replace('"M"', "\u201cM\u201d")
        .replace("todo = [", "assert ord(DASH) > 127; todo = [")
    )
    result = grade(f"DASH = '\u2013'\n{pasted}")
    assert (result.verdict, result.notes) == (
        "AC",
        ("Read with the quotes, dashes and spaces of a keyboard.",),
    )
