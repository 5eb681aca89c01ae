"""The page that `try --html` writes, in Chromium."""

import pytest
from browsing import CUT_OFF, cells, missed_by_tab
from helpers import FIXTURES, RIGHT, ROOT, compiled_ones_slow, doing, need_toolchain

from minejudge.explaining.views import highlighted
from minejudge.languages.registry import LANGUAGES

BOARD = "EEEE/EEEE/EEEM", "--click", "0,0"


@pytest.fixture
def steps(judge, visit, tmp_path):
    def steps(*arguments, **look):
        judge("try", *arguments, "--html", "steps.html")
        return visit((tmp_path / "steps.html").as_uri(), **look)

    return steps


def line(page):
    return int(page.inner_text(".line[aria-current] .number"))


def test_a_wrong_answer_opens_at_its_first_wrong_write(steps, write):
    page = steps(write("mine.py", RIGHT.replace("str(mines)", "str(mines + 1)")), *BOARD)
    assert line(page) == 13
    assert page.inner_text("#action") == "Line 13 writes '2' at [2, 2]. The answer has '1' there."
    assert cells(page, "#board .latest") == cells(page, "#board .wrong") == ["[2, 2] 2"]
    assert "[2, 2] 1" in cells(page, "#expected .wrong")
    assert page.inner_text(".story").startswith("Line 13 wrote '2' at [2, 2]")


@pytest.mark.slow
@pytest.mark.parametrize("body", ["n = 0\nn = 1 / n", "n = 0\nwhile n < 1: pass"])
def test_a_crash_or_an_endless_loop_opens_there(steps, write, body):
    path = write("mine.py", text := doing(body))
    assert line(steps(path, *BOARD, "--time-limit", 0.3)) == len(text.split("\n")) - 2


def test_every_move_works_by_keyboard_alone(steps):
    page = steps("recursive_dfs", *BOARD)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return int(page.input_value("#scrub"))

    assert [press("ArrowLeft"), press("ArrowRight", "ArrowRight"), press("ArrowLeft")] == [0, 2, 1]
    first = press("w")
    assert cells(page, "#board .latest") == ["[0, 0] B"]
    assert press("w") > first == press("Shift+W")
    second, depth = press("w"), page.locator("#calls li").count()
    assert len(cells(page, "#board .called")) == 2
    assert press("o") > second
    assert page.locator("#calls li").count() < depth
    assert press("End") == int(page.get_attribute("#scrub", "max"))
    assert cells(page, "#board [data-cell=E]") == []
    press("Home", "Space")
    page.wait_for_function("document.getElementById('scrub').value > 3")
    press("Space", "Home")
    while not page.evaluate("document.activeElement.title").startswith("[0, 0]"):
        press("Tab")
    press("ArrowDown", "ArrowRight", "Enter")
    assert cells(page, "#board .latest") == ["[1, 1] B"]
    press("Home", "Tab", *["ArrowDown"] * 24, "Enter")
    assert line(page) == 25


def test_a_click_on_a_cell_or_a_line_leads_to_its_step(steps, write):
    page = steps(write("mine.py", RIGHT), *BOARD)
    page.click("#board [title^='[1, 2]']")
    assert cells(page, "#board .latest") == ["[1, 2] 1"]
    assert page.locator("#variables dd:has(mark)").all_inner_texts() == ["1"]
    before = int(page.input_value("#scrub"))
    page.click(".line:nth-child(8)")
    assert (line(page), int(page.input_value("#scrub")) > before) == (8, True)
    page.click(".line:nth-child(4)")
    assert page.inner_text("#action") == "Line 4 does not run in this recording."
    page.click("#board [title^='[2, 3]']")
    assert page.inner_text("#action") == "No step of this recording writes [2, 3]."


@pytest.mark.parametrize(
    "name",
    compiled_ones_slow(["iterative_bfs.java", "../tests/fixtures/styles/stack.ts", "stack_dfs.js"]),
)
def test_cells_that_wait_are_marked_in_every_language(steps, name):
    need_toolchain({"java": "java", "ts": "typescript", "js": "javascript"}[name.split(".")[-1]])
    page = steps(ROOT / "examples" / name, *BOARD)
    for _ in range(4):
        page.keyboard.press("w")
    assert cells(page, "#board .waiting")
    page.keyboard.press("End")
    assert cells(page, "#board .waiting") == []


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_users_text_stays_text_and_a_full_recording_fits_a_phone(steps, write, scheme):
    markup = "</script><img src=x onerror=document.title=1>"
    path = write("mine.py", doing(f"word = {markup!r}\nprint(word)"))
    page = steps(path, "/".join(["E" * 50] * 50), "--click", "0,0", width=390, scheme=scheme)
    assert page.inner_text("#prints") == ""
    page.keyboard.press("End")
    assert page.inner_text("#counter") == "20,000 of 20,000"
    assert "cut after 20,000 steps" in page.inner_text("#stretch")
    assert (page.inner_text("#prints").strip(), page.title()) == (markup, "mine, step by step")
    assert page.evaluate(
        "[document.images.length, performance.getEntriesByType('resource').length]"
    ) == [0, 0]
    assert page.evaluate(CUT_OFF) == []


def test_a_file_that_does_not_load_shows_its_line_and_no_player(steps, write):
    page = steps(write("mine.py", RIGHT.replace("while todo:", "while todo")), *BOARD)
    assert (line(page), page.is_visible("#player")) == (7, False)
    assert page.inner_text("#verdict") == "Cannot be loaded"


@pytest.mark.parametrize(
    "path", sorted((FIXTURES / "styles").iterdir()), ids=lambda path: path.name
)
def test_highlighting_keeps_every_line_as_it_is(path):
    language = next(known for known in LANGUAGES.values() if path.suffix in known.suffixes)
    lines = highlighted(text := path.read_text("utf-8"), language)
    assert ["".join(part for _, part in line) for line in lines] == text.rstrip().split("\n")
    assert {"keyword", "literal"} <= {style for line in lines for style, _ in line}


def test_highlighting_passes_over_blank_and_very_long_lines():
    long = "int" + " " * 50_000 + "b;"
    lines = highlighted("int a;" + "\n" * 50_000 + long + "\nreturn;", LANGUAGES["cpp"])
    assert (len(lines), lines[-2], lines[-1][0]) == (50_002, [("", long)], ("keyword", "return"))


@pytest.mark.slow
def test_a_long_call_opens_at_its_fault_beside_the_explanation_on_a_phone(steps, write):
    late = RIGHT.replace('else "B"', 'else "7" if (r, c) == (1, 0) else "B"')
    page = steps(write("mine.py", late), "/".join(["E" * 40] * 40), "--click", "39,39", width=390)
    assert "the stretch round the fault" in page.inner_text("#stepper")
    assert cells(page, "#board .latest") == cells(page, "#board .wrong") == ["[1, 0] 7"]
    assert page.locator("#board .wrong").bounding_box()["width"] >= 14
    story, board = (page.locator(part).bounding_box() for part in ("#findings", "#board"))
    assert 0 < board["y"] - story["y"] - story["height"] < 60
    page.keyboard.press("Home"), page.keyboard.press("ArrowLeft")
    assert page.inner_text("#counter").split()[0] in page.inner_text("#stretch")
    assert "[39, 39] B" in cells(page, "#board i")


@pytest.mark.slow
def test_long_values_and_deep_stacks_can_be_opened(steps, write):
    body = "words = ['a long word'] * 40\ndown(12)"
    path = write("mine.py", doing(body, "def down(n):\n    return down(n - 1) if n else 1 / n"))
    page = steps(path, *BOARD, width=390)
    page.click("#calls button")
    assert page.locator("#calls small").count() == 14
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    value = page.locator("#variables .is-long")
    short = value.bounding_box()["height"]
    value.click()
    assert value.bounding_box()["height"] > short
    assert missed_by_tab(page) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bfs_xy.js", "bfs_head.js", "bfs_forof.js", "bfs_level.js"])
def test_waiting_cells_are_marked_rightly_or_it_says_that_they_are_not(steps, name):
    need_toolchain("javascript")
    page = steps(FIXTURES / "recordings" / name, "EEEEE/EEEEE", "--click", "0,3")
    for _ in range(3):
        page.keyboard.press("w")
    if name == "bfs_xy.js":
        assert cells(page, "#board .waiting") == ["[0, 2] B"]
    else:
        assert "not marked" in page.inner_text("#about-waiting")
        assert cells(page, "#board .waiting") == []
