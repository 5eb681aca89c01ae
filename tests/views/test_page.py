"""The report page, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from conftest import Judge
from fed_reports import benchmark, report
from helpers import FIXTURES, RIGHT, doing, missing

from minejudge.kata.verdict import Verdict
from minejudge.results import store
from minejudge.results.model import Params, SolutionResult
from minejudge.timing.compare import compare
from minejudge.views.page import render

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
MARKUP = "<img src=x onerror=document.title=1>"
PRINTED = "</pre></script><script>document.title=2</script>"
LONG = "a_name_that_goes_on_and_on_" * 4
FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
LIGHT, DARK = 1, 0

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
def look(write, tmp_path):
    """What `probe.js` sees of a page, 390 px wide. A headless window cannot be so narrow, but a frame can."""
    if not CHROMIUM:
        missing("needs Chromium")

    def look(text, scheme=LIGHT):
        frame = f'<iframe width="390" height="700" srcdoc="{html.escape(text)}" onload="probe(this.contentWindow)"></iframe>'
        probe = write(
            "probe.html",
            f'<meta charset="utf-8"><script>{(FIXTURES / "probe.js").read_text()}</script>{frame}',
        )
        flags = [
            f"--user-data-dir={tmp_path / 'profile'}",
            f"--blink-settings=preferredColorScheme={scheme}",
        ]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")
        command = [
            CHROMIUM,
            *FLAGS.split(),
            *flags,
            "--virtual-time-budget=5000",
            "--dump-dom",
            probe.as_uri(),
        ]
        dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
        return json.loads(html.unescape(dom.rpartition("<body>")[2].split("SEEN")[1]))

    return look


def test_the_page_refers_to_nothing_outside_itself(page):
    assert not re.search(r"https?:|<link|<script src|<img", page.read_text("utf-8"))


def test_a_file_that_is_not_our_page_is_not_overwritten(page):
    (mine := page.with_name("0001.html")).write_text("mine")
    Judge(page.parents[1])("report", 1, status=2)
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("scheme", "paper"), [(LIGHT, "rgb(255, 255, 255)"), (DARK, "rgb(18, 22, 28)")]
)
def test_it_answers_at_phone_width_in_light_and_dark(page, look, scheme, paper):
    seen = look(page.read_text("utf-8"), scheme)
    assert (seen["title"], seen["images"], seen["fetched"]) == ("minejudge report 0002", 0, 0)
    assert (seen["paper"], seen["cutOff"], seen["deadLinks"]) == (paper, [], [])
    assert seen["contrast"] >= 4.5
    assert "3 of 4" in seen["answer"]
    assert f"{LONG}: no longer finishes 1 board" in seen["answer"]
    assert seen["firstOpen"].startswith(LONG)
    for text in [MARKUP, PRINTED, "1 / 0", "Skipped test_it.py", "takes writes back", "History"]:
        assert text in seen["text"]
    assert "Not graded" not in seen["text"]
    assert re.search(r"empty 10x10\n.*: [\d.]+ [um]s", seen["readout"])
    assert seen["markers"] == seen["legend"]
    assert seen["flood"]["atFirst"] == seen["flood"]["latest"] == 3
    assert (
        0
        == seen["flood"]["start"]
        < seen["flood"]["played"]
        == seen["flood"]["paused"]
        < seen["flood"]["end"]
    )


def test_three_hundred_solutions_fit_a_phone(look):
    def run(factor):
        names = [f"{LONG}{number}" for number in range(300)]
        results = [
            SolutionResult(name, "", "", Verdict.AC, 9, 9, notes=("A shared note.",))
            for name in names
        ]
        results[-1] = replace(results[-1], verdict=Verdict.CE, message="no solution yet", notes=())
        times = [0.001 * (at + 1) * (factor if at == 200 else 1) for at in range(299)]
        fed = [
            replace(benchmark(t), params=Params(name, "empty", 100))
            for name, t in zip(names, times, strict=False)
        ]
        return replace(report(*fed), solutions=tuple(results))

    old, new = run(1), run(5)
    seen = look(render("2", new, compare(old, new, "1", "2"), {"1": old}))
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
    text = render("1", old, compare(old, old, "0", "1"), {"0": old})
    assert all(html.escape(each.name) in text for each in old.solutions)
