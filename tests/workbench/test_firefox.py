"""A smoke test of each page in Firefox. The other tests of pages use Chromium."""

import signal

import pytest
from firefox import firefox
from helpers import RIGHT, eventually

STEP = """
    const before = document.getElementById("counter").textContent;
    document.getElementById("back").click();
    const cell = document.querySelector("#board i").getBoundingClientRect();
    return document.getElementById("counter").textContent !== before && cell.width > 14;
"""


@pytest.mark.slow
@pytest.mark.linux
def test_each_page_works(judge, write, tmp_path, few):
    write("solutions/mine.py", RIGHT.replace('"B"', '"0"'))
    judge("try", "mine", "--html", "steps.html", status=1)
    judge("bench", "stack_dfs", "--quick", "--size", 5, "--family", "empty", status=0)
    judge("report", "--html", "report.html", status=0)
    with (
        firefox(tmp_path / "profile") as run,
        judge.start("watch", "--web", "--no-browser", *few) as server,
    ):
        try:
            assert run(STEP, (tmp_path / "steps.html").as_uri())
            flood = run(
                "return document.getElementById('step').textContent",
                (tmp_path / "report.html").as_uri(),
            )
            assert flood.startswith("1 of ")
            run("", server.stdout.readline().strip())
            assert eventually(lambda: run("return document.querySelector('#board i') !== null"))
            assert run(STEP)
        finally:
            server.send_signal(signal.SIGINT)
