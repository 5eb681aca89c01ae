"""The report page, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
from conftest import Judge
from helpers import RIGHT, doing

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
MARKUP = "<img src=x onerror=document.title=1>"
PRINTED = "</pre></script><script>document.title=2</script>"
FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"

# Headless windows cannot be as narrow as a phone, so the page goes into a frame.
PROBE = """
<iframe width="375" height="700" srcdoc="{page}" onload="probe(this.contentWindow)"></iframe>
<script>
async function probe(frame) {{
  const page = frame.document, one = (selector) => page.querySelector(selector);
  const wait = () => new Promise((done) => setTimeout(done, 500));
  const opened = () => page.querySelectorAll('#flood [data-cell="B"]').length;
  const scrub = (to) => (one("#scrub").value = to, one("#scrub").dispatchEvent(new Event("input")), opened());
  page.querySelectorAll("details").forEach((each) => (each.open = true));
  const seen = {{
    title: page.title, text: page.body.innerText, images: page.images.length,
    charts: page.querySelectorAll("svg").length, fetched: frame.performance.getEntriesByType("resource").length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    paper: frame.getComputedStyle(page.body).backgroundColor,
    marked: page.querySelectorAll("#verdicts .marked").length, end: scrub(9999), start: scrub(0),
  }};
  one("#play").click(); await wait(); one("#play").click();
  seen.played = opened(); await wait(); seen.paused = opened();
  document.body.textContent = "SEEN" + JSON.stringify(seen) + "SEEN";
}}
</script>
"""

pytestmark = pytest.mark.linux  # Other systems allow no file name with markup in it.


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    judge = Judge(folder := tmp_path_factory.mktemp("page"))
    (folder / f"{MARKUP}.py").write_text(RIGHT)
    (folder / f"bad{MARKUP}.py").write_text(doing(f"print({PRINTED!r}); return board"))
    for _ in range(2):
        judge("bench", ".", "--quick", "--size", 10, "--size", 20, "--family", "empty", status=1)
    for path in folder.glob("*.py"):
        path.unlink()  # The page is built from the reports alone.
    judge("report", status=0)
    return folder / "reports/0002.html"


def test_the_page_refers_to_nothing_outside_itself(page):
    assert not re.search(r"https?:|<link|<script src|<img", page.read_text("utf-8"))


def test_a_file_that_is_not_our_page_is_not_overwritten(page):
    (mine := page.with_name("0001.html")).write_text("mine")
    Judge(page.parents[1])("report", 1, status=2)
    assert mine.read_text() == "mine"


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
@pytest.mark.parametrize(("scheme", "paper"), [(1, "rgb(255, 255, 255)"), (0, "rgb(18, 22, 28)")])
def test_it_works_at_phone_width_in_light_and_dark(page, write, tmp_path, scheme, paper):
    probe = write(
        "probe.html",
        '<meta charset="utf-8">' + PROBE.format(page=html.escape(page.read_text("utf-8"))),
    )
    flags = [
        f"--user-data-dir={tmp_path / 'profile'}",
        f"--blink-settings=preferredColorScheme={scheme}",
    ]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [
        CHROMIUM,
        *FLAGS.split(),
        *flags,
        "--virtual-time-budget=5000",
        "--dump-dom",
        probe.as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=90).stdout
    seen = json.loads(html.unescape(dom.split("SEEN")[1]))
    assert (seen["title"], seen["images"], seen["fetched"]) == ("minejudge report 0002", 0, 0)
    for text in [MARKUP, PRINTED, "Leaderboard", "Memory", "reports/0001.json", "History"]:
        assert text in seen["text"]
    assert (seen["paper"], seen["overflow"], seen["charts"]) == (paper, 0, 2)
    assert seen["marked"] > 1
    assert 0 == seen["start"] < seen["played"] == seen["paused"] < seen["end"]
