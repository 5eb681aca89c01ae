"""The report page, in headless Chromium."""

import html
import re
from dataclasses import replace

import pytest
from browsing import CUT_OFF, missed_by_tab
from conftest import Judge
from fed_reports import benchmark, report
from helpers import FIXTURES, RIGHT, Flat, changed, doing

from minejudge.kata.families import HEADLINE_FAMILIES
from minejudge.kata.verdict import Verdict
from minejudge.results import store
from minejudge.results.model import Params, StudentMark
from minejudge.results.solution import Trace
from minejudge.timing.compare import compare
from minejudge.timing.history import Version
from minejudge.views.page import floods, render

MARKUP = "<img src=x onerror=document.title=1>"
PRINTED = "</pre></script><script>document.title=2</script>"
LONG = "a_name_that_goes_on_and_on_" * 4

pytestmark = pytest.mark.linux  # Other systems allow no file name with markup in it.


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Of a real run, in which one solution has begun to time out."""
    judge = Judge(folder := tmp_path_factory.mktemp("page"))
    (folder / f"{MARKUP}.py").write_text(RIGHT)
    (folder / f"bad{MARKUP}.py").write_text(doing(f"print({PRINTED!r}); 1 / 0"))
    (folder / "test_it.py").write_text("")
    for body in "pass", "if len(board) > 15: time.sleep(0.4)":
        (folder / f"{LONG}.py").write_text(doing(body))
        sizes = ("--size", 10, "--size", 20, "--family", "empty", "--time-limit", 0.3)
        judge("bench", ".", "bitboard", "--quick", *sizes, status=1)
    for path in folder.glob("*.py"):
        path.unlink()  # The page is built from the reports alone.
    judge("report", status=0)
    return folder / "reports/0002.html"


@pytest.fixture
def look(write, visit):
    """What `probe.js` sees of a page, 390 px wide."""

    def look(text, scheme="light"):
        page = visit(write("page.html", text).as_uri(), 390, scheme)
        return page.evaluate((FIXTURES / "probe.js").read_text())

    return look


@pytest.mark.slow
def test_the_page_refers_to_nothing_outside_itself(page):
    assert not re.search(r"https?:|<link|<script src|<img", page.read_text("utf-8"))


@pytest.mark.slow
def test_a_file_that_is_not_our_page_is_not_overwritten(page):
    (mine := page.with_name("0001.html")).write_text("mine")
    Judge(page.parents[1])("report", 1, status=2)
    assert mine.read_text() == "mine"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scheme", "paper"), [("light", "rgb(255, 255, 255)"), ("dark", "rgb(18, 22, 28)")]
)
def test_it_answers_at_phone_width_in_light_and_dark(page, look, scheme, paper):
    seen = look(page.read_text("utf-8"), scheme)
    assert (seen["title"], seen["images"], seen["fetched"]) == ("minejudge report 0002", 0, 0)
    assert (seen["paper"], seen["cutOff"], seen["deadLinks"]) == (paper, [], [])
    assert seen["contrast"] >= 4.5
    assert "3 of 4" in seen["answer"]
    assert f"{LONG}: no longer finishes empty 20x20" in seen["answer"]
    assert seen["firstOpen"].startswith(LONG)
    for text in [
        MARKUP,
        PRINTED,
        "1 / 0",
        "Skipped test_it.py",
        "shortcut for small openings",
        "Fastest overall",
        "History",
    ]:
        assert text in seen["text"]
    assert re.search(r"empty 10x10\n.*: [\d.]+ [um]s", seen["readout"])
    assert "Every measurement" in seen["contents"]
    assert seen["flood"]["finished"] == [0, 3]
    assert seen["markers"] == seen["legend"]
    assert seen["flood"]["atFirst"] == seen["flood"]["latest"] == 3
    assert (
        0
        == seen["flood"]["start"]
        < seen["flood"]["played"]
        == seen["flood"]["paused"]
        < seen["flood"]["end"]
    )


@pytest.mark.slow
def test_three_hundred_solutions_fit_a_phone(look):
    def run(factor):
        names = [f"{LONG}{number}" for number in range(300)]
        results = [
            Flat.made(
                name, "", str(factor), Verdict.AC, passed=9, total=9, notes=("A shared note.",)
            )
            for name in names
        ]
        results[-1] = changed(results[-1], verdict=Verdict.CE, message="no solution yet", notes=())
        times = [0.001 * (at + 1) * (factor if at == 200 else 1) for at in range(299)]
        fed = [
            replace(benchmark(t), params=Params(name, "empty", 100))
            for name, t in zip(names, times, strict=False)
        ]
        return replace(report(*fed), solutions=tuple(results))

    old, new = run(1), run(5)
    seen = look(render("2", new, compare(old, new, "1", "2"), {}))
    assert "299 of 300 accepted" in seen["answer"]
    assert "5.00x slower" in seen["answer"]
    assert (seen["cutOff"], seen["text"].count("A shared note."), seen["bars"]) == ([], 1, 8)
    assert seen["firstFailure"] < 1500
    assert seen["tallestRow"] < 200
    assert seen["headingsStick"]


def test_sections_with_nothing_to_say_are_left_out():
    assert re.findall('<section id="(.*)">', render("1", report(), None, {})) == ["verdicts"]


def test_a_report_of_format_1_makes_a_page():
    old = store.load(FIXTURES / "report-format-1.json")
    text = render("1", old, compare(old, old, "0", "1"), {})
    assert all(html.escape(result.name) in text for result in old.solutions)


def test_a_class_page_links_each_mistake_to_its_students_and_counts_the_rest(write, visit):
    kinds = ["a-slip", "a-slip", "b", "c", "d", "e", "f", "g", "h", "i", "j", None]
    results = [
        Flat.made(f"student{n}", "", "", Verdict.WA, mistake=kind, diagnosis=kind and f"did {kind}")
        for n, kind in enumerate(kinds)
    ]
    students = [
        StudentMark(result.name, "f", "python", result.verdict, 40, n == 1, result.mistake)
        for n, result in enumerate(results)
    ]
    students.append(StudentMark("absent", message="nothing was handed in"))
    text = render(
        "1", replace(report(), solutions=tuple(results), students=tuple(students)), None, {}
    )
    page = visit(write("class.html", text).as_uri(), 390)
    rows = [" ".join(row.split()) for row in page.locator("#class tr").all_inner_texts()]
    assert {
        "Did a-slip. student0, student1 2",
        "2 other kinds of mistake. student9, student10 2",
        "Not accepted, with no mistake recognised. student11 1",
        "student1 40 of 100 Wrong answer · late a slip",
        "absent no mark Nothing was handed in.",
        "no mark 1",
    } <= set(rows)
    page.click("#class td a:text('student1')")
    assert page.inner_text(".card:target h3") == "student1: 40 of 100 · Wrong answer"
    assert page.evaluate(CUT_OFF) == []


def test_a_failure_shows_the_code_round_every_line_that_it_cites(grade):
    result = grade(FIXTURES / "slips/dir_typo.py", fully=True)
    text = render("1", replace(report(), solutions=(result,)), None, {})
    assert re.findall(r'<code class="faulty"><span>(\d+)', text) == ["1", "19", "21", "22"]
    assert re.findall(r"<code><span>(\d+)", text) == ["2", "3", "17", "18", "20", "23", "24"]


def test_a_change_past_the_scale_gets_the_longest_bar():
    old, new = report(benchmark(0.01)), report(benchmark(0.05))
    assert "left: 50%; right: 0%" in render("2", new, compare(old, new, "1", "2"), {})
    assert "left: 0%; right: 50%" in render("2", old, compare(new, old, "1", "2"), {})


def test_a_long_history_shows_its_last_versions_even_on_a_phone(write, visit):
    seconds, changes = (dict.fromkeys(HEADLINE_FAMILIES, value) for value in (0.0123, None))
    versions = [
        Version(n, "2026-01-01T10:00", "", Verdict.AC, True, seconds, changes, ["dense"], False)
        for n in range(1, 30)
    ]
    page = visit(write("p.html", render("29", report(), None, {"it": versions})).as_uri(), 390)
    rows = page.locator("#history tbody th").all_inner_texts()
    assert [int(row.split()[0]) for row in rows] == list(range(20, 30))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_flood_says_who_is_missing_and_why(write, visit):
    trace = Trace(("EE",), (0, 0), ((0, 0, "B"), (0, 1, "B")), 1, 1)
    results = [Flat.made(f"a_long_name_{n}", "", "", Verdict.AC, trace=trace) for n in range(10)]
    results[1] = changed(results[1], trace=None, language="java")
    results[2] = changed(results[2], trace=None, why_untraced="it copies")
    times = [
        replace(benchmark(n + 1), params=Params(result.name, "empty", 100))
        for n, result in enumerate(results)
    ]
    times[0] = replace(times[0], extra_info=replace(times[0].extra_info, busy=True))
    path = write(
        "page.html", render("1", replace(report(*times), solutions=tuple(results)), None, {})
    )
    page = visit(path.as_uri(), 390)
    text = page.inner_text("#flood")
    assert "a_long_name_1, as reads are not counted in Java" in text
    assert "a_long_name_2, as it copies." in text
    assert "a_long_name_8, a_long_name_9, as only the fastest 8 are shown." in text
    assert "The machine was busy." in page.inner_text("#answer")
    page.fill("#scrub", "2")
    page.goto("about:blank")
    page.go_back()
    assert page.inner_text("#step") == f"{page.input_value('#scrub')} of 2 writes"


@pytest.mark.parametrize(
    ("symbols", "played", "undone"), [("BEB", 1, 1), ("B", 1, 0), ("EB", 2, 0)]
)
def test_only_an_attempt_that_is_wholly_taken_back_is_left_out_of_the_flood(
    symbols, played, undone
):
    trace = Trace(("E",), (0, 0), tuple((0, 0, symbol) for symbol in symbols), 1, 1)
    [flood] = floods(report(trace=trace).solutions)
    assert (len(flood.order), flood.undone) == (played, undone)


def test_a_file_that_was_only_timed_is_not_called_accepted_beside_a_failure(write, visit):
    timed, failed = (
        Flat.made("it", "", "", Verdict.AC, graded=False),
        Flat.made("bad", "", "", Verdict.WA),
    )
    shown = replace(report(benchmark(0.1)), solutions=(timed, failed))
    page = visit(write("p.html", render("1", shown, None, {})).as_uri())
    assert "accepted" not in page.inner_text("body").lower()
    assert missed_by_tab(page) == []
