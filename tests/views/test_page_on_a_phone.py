"""The report page on a narrow screen."""

import pytest
from browsing import CUT_OFF
from helpers import RIGHT


@pytest.mark.slow
def test_the_figures_and_the_ratios_can_be_reached(judge, write, visit, tmp_path):
    write("solutions/`<b>`.py", RIGHT.replace('board[r][c] = "X"', 'board[r][c] == "X"'))
    judge(
        "bench", "stack_dfs", "bitboard", "--quick", "--size", 5, "--size", 9, "--family", "empty"
    )
    judge("report", "--html", "times.html", status=0)
    page = visit((tmp_path / "times.html").as_uri(), width=390)
    page.evaluate("document.querySelector('.chart').scrollIntoView(false)")
    page.locator(".strip").first.click()
    readout = page.locator(".readout").first.bounding_box()
    assert 0 <= readout["y"] <= 800 - readout["height"]
    page.click(".chart a")
    assert page.is_visible("#figures-empty")
    assert page.is_visible(".measurements th:text-is('relative')")
    assert page.evaluate(CUT_OFF) == []
    assert "not a speed race" in page.inner_text("#flood")

    judge("run", status=1)
    judge("report", "--html", "failure.html", status=0)
    page = visit((tmp_path / "failure.html").as_uri(), width=390)
    assert page.inner_text(".hint code") == 'board[r][c] == "X"'
    assert page.inner_text(".card h3").startswith("`<b>`")
