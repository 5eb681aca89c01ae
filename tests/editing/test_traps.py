"""Each trap is found and cured, and working code is left alone."""

import pytest
from helpers import FIXTURES, ROOT

from minejudge.editing.traps import traps_in
from minejudge.languages.registry import LANGUAGES
from minejudge.reading.source import Source
from minejudge.syntax.trees import spliced

AROUND = {
    "python": "def f(g):\n    {}\n",
    "cpp": "void f() {{ {} }}",
    "java": "class A {{ void f() {{ {} }} }}",
    "javascript": "function f() {{ {} }}",
}


def found_in(language, code):
    text = code if code.startswith(("class", "def ")) else AROUND[language].format(code)
    return text, traps_in(LANGUAGES[language].parse(text))


@pytest.mark.parametrize(
    ("language", "code", "mistake", "cured"),
    [
        ("java", "n = n++;", "self-increment", "{ n++; }"),
        ("python", "n =+ 1", "plus-after-equals", "n += 1"),
        ("javascript", "g[r][c] === 'X';", "result-unused", "g[r][c] = 'X';"),
        ("cpp", "if (g[r][c] = 'M') n++;", "assignment-as-test", "g[r][c] == 'M'"),
        ("cpp", "if (0 <= r < m) n++;", "chained-comparison", "0 <= r && r < m"),
        ("python", "if x == 'M' or 'X': pass", "constant-test", "x in ('M', 'X')"),
        ("java", "if (r < 0 && r >= m) return;", "constant-test", "r < 0 || r >= m"),
        ("cpp", "if (n > 0); { g(); }", "empty-body", "if (n > 0) {"),
        (
            "java",
            "class A { int m; void f() { int m = 1; } int g() { return m; } }",
            "hidden-field",
            "{ m = 1; }",
        ),
        ("java", "f(g[k[0][k[1]]]);", "misplaced-bracket", "g[k[0]][k[1]]"),
        ("cpp", "int n; n++;", "uninitialised", "int n = 0;"),
        ("python", "s = [[0] * n] * m; s[0][0] = 1", "shared-rows", "[[0] * n for _ in range(m)]"),
        ("javascript", "for (const d in ds) g(d[0]);", "loop-over-indices", "d of ds"),
        ("javascript", "a.reduce((n, [i, j]) => n + i);", "reduce-without-start", "n + i, 0)"),
        ("python", "def f():\n    return a, b\nb, a = f()", "swapped-pair", "a, b = f()"),
    ],
)
def test_a_trap_is_found_and_cured(language, code, mistake, cured):
    text, [trap] = found_in(language, code)
    assert trap.mistake.kind.id == mistake
    assert cured in spliced(text, trap.edit)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "if 0 <= r < m: n = +1"),
        ("python", "s = [[0] * n] * m; s[0] = []"),
        ("python", "g[r][c] = n == 0 and 'B' or str(n)"),
        ("java", "f(g[steps[k][0]][steps[k][1]]);"),
        ("javascript", "while ((cell = todo.pop())) n++;"),
        ("javascript", "for (const k in ds) g(ds[k][0]);"),
        ("javascript", "a.reduce((n, m) => n + m);"),
        ("cpp", "int n; n = 0; n++;"),
        ("cpp", "while (next()); g();"),
        ("cpp", "if (r < 0 && c >= m) return;"),
        ("java", "class A { int m; void f() { int m = 1; g(m); } int g(int m) { return m; } }"),
        ("java", "class A { int m; void f() { int m = 1; this.m = m; } int g() { return m; } }"),
    ],
)
def test_what_only_resembles_a_trap_is_left_alone(language, code):
    assert found_in(language, code)[1] == []


def test_no_right_solution_has_a_trap():
    folders = [
        FIXTURES / "styles",
        FIXTURES / "solutions/AC",
        FIXTURES / "valid",
        ROOT / "examples",
    ]
    sources = [Source.at(path) for folder in folders for path in folder.rglob("*.*")]
    assert len(sources) > 50
    assert [source.name for source in sources if traps_in(source.language.parse(source.text))] == []
