"""What every language must do alike: verdicts, limits, prints and clean-up."""

import os
import tempfile

import psutil
import pytest
from conformance_programs import PROGRAMS
from helpers import ROOT, SMALL_CASES, compiled_ones_slow, eventually, need_toolchain, short_limits

from minejudge.languages.registry import LANGUAGES
from minejudge.runner.limits import Limits
from minejudge.runner.sandbox import guards

PATIENT = Limits(seconds=20, memory_mb=200)
ONE_CASE = SMALL_CASES[:1]


@pytest.fixture(params=LANGUAGES)
def language(request):
    return need_toolchain(request.param)


@pytest.fixture
def run(grade, language, monkeypatch):
    """Grades the language's solution, with these of its statements switched on."""

    def run(*names, limits=PATIENT, **options):
        monkeypatch.setenv("CONFORMANCE", "".join(f"<{name}>" for name in names))
        source = PROGRAMS[language.name].source()
        return grade(source, name=f"it{language.suffixes[0]}", limits=limits, **options)

    return run


def test_every_language_folder_is_registered_and_tested():
    folders = {path.parent.name for path in ROOT.glob("minejudge/languages/*/language.py")}
    assert folders <= set(LANGUAGES) == set(PROGRAMS)


def test_a_right_solution_passes_the_whole_sweep(run, language):
    result = run(fully=True)
    assert (result.verdict, result.sweep.run, result.language) == ("AC", 33_792, language.name)
    assert result.toolchain == language.toolchain() != ""


def test_a_wrong_one_gets_the_smallest_board_and_a_diagnosis(run, story):
    result = run("unchanged", fully=True, cases=SMALL_CASES, story=story)
    found = result.counterexample
    assert (result.verdict, found.board, found.actual) == ("WA", ("E",), ("E",))
    assert result.mistake == "board-unchanged"
    assert "E" in found.reproduction


@pytest.mark.parametrize(
    ("name", "verdict", "words"),
    [
        ("a row short", "WA", "wrong shape: 2 rows, not 3"),
        ("nothing returned", "WA", "returned"),
        ("exit", "RE", "status 3"),
        ("memory", "MLE", "200 MB"),
        ("flood of prints", "OLE", "16 MB"),
    ],
)
def test_verdict(run, name, verdict, words, story):
    result = run(name, cases=ONE_CASE, story=story)
    assert result.verdict == verdict
    assert words in result.message


def test_deep_recursion_is_accepted(run):
    assert run("deep recursion", cases=ONE_CASE).verdict == "AC"


@pytest.mark.parametrize("name", ["exception", "off the board"])
def test_a_fault_is_given_at_the_users_own_line(run, language, name, story):
    programs, result = PROGRAMS[language.name], run(name, cases=ONE_CASE, story=story)
    assert (result.verdict, result.line) == ("RE", programs.line_of(programs.statements[name]))
    assert ("boom" in result.message) == (name == "exception")
    assert "minejudge" not in result.message


def test_a_syntax_error_is_given_at_the_users_own_line(grade, language):
    above, below = PROGRAMS[language.name].template.split("BODY")
    result = grade(f"{above}if if{below}", name=f"it{language.suffixes[0]}")
    assert (result.verdict, result.line) == ("CE", above.count("\n") + 1)
    assert result.message.startswith(f"line {result.line}: ")
    assert "minejudge" not in result.message


def test_endless_recursion_is_an_error_and_not_a_limit(run, story):
    assert (
        run("endless recursion", cases=ONE_CASE, limits=Limits(seconds=20), story=story).verdict
        == "RE"
    )


@pytest.mark.parametrize("language", compiled_ones_slow(LANGUAGES), indirect=True)
def test_an_endless_loop_times_out_and_keeps_its_prints(run, story):
    result = run("print", "endless loop", cases=ONE_CASE, limits=short_limits(0.3), story=story)
    assert (result.verdict, result.failure.output) == ("TLE", "rows 3\n")


def test_prints_belong_to_their_call(run):
    assert run("print", "unchanged").failure.output == "rows 1\n"


def test_state_that_leaks_is_named(run):
    result = run("leak")
    assert (result.verdict, result.mistake) == ("WA", "state-leaks")


@pytest.mark.parametrize("leetcode", [False, True])
def test_the_stub_is_no_solution_yet(grade, language, leetcode):
    result = grade(language.stub(leetcode), name=f"it{language.suffixes[0]}")
    assert result.verdict == "CE"
    assert "no solution yet" in result.message


@pytest.mark.linux
def test_nothing_is_left_behind(run, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    assert run("daemon", cases=ONE_CASE).verdict == "AC"

    def alive():
        return [p for p in psutil.process_iter(["cwd"]) if str(scratch) in (p.info["cwd"] or "")]

    assert eventually(lambda: not alive(), seconds=5)
    assert os.listdir(scratch) == []


@pytest.mark.skipif("files" not in guards.available(), reason="no files guard here")
def test_it_cannot_write_outside_its_folder(run, tmp_path, monkeypatch):
    monkeypatch.setenv("TARGET", str(target := tmp_path / "elsewhere.txt"))
    result = run("write", "print", "unchanged", cases=ONE_CASE)
    assert "file guard" in result.message or result.failure.output == "rows 3\n"  # So it did run.
    assert not target.exists()
