"""`watch --web`, from a save on disk to the page."""

import json
import signal
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest
from browsing import CUT_OFF, cells, missed_by_tab
from helpers import RIGHT, doing, eventually

WRONG = RIGHT.replace("if mines else", "if mines > 1 else", 1)

pytestmark = pytest.mark.linux


@pytest.fixture
def start(judge):
    started = []

    def start(*arguments):
        started.append(judge.start("watch", "--web", "--no-browser", *arguments))
        return started[-1], started[-1].stdout.readline().strip()

    yield start
    for process in started:
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1].strip() == ""


def ask(address, path, body=None, token=None, **headers):
    url = urlsplit(address)
    connection = HTTPConnection(url.netloc, timeout=60)
    query = url.query if token is None else token
    data = body if isinstance(body, str | None) else json.dumps(body)
    connection.request(
        "POST" if body else "GET",
        f"/{path}?{query}",
        data,
        {"Content-Type": "application/json", **headers},
    )
    response = connection.getresponse()
    return response.status, response.read().decode()


def see(page, selector, text):
    page.wait_for_selector(f"{selector}:has-text({json.dumps(text)})")


@pytest.mark.slow
def test_the_page_follows_the_file_and_keeps_its_place(start, visit, write):
    write("solutions/another.py", RIGHT)
    path = write("solutions/mine.py", WRONG)
    server, address = start()
    page = visit(address)
    see(page, "h1", "mine: Wrong answer")
    see(page, "#solutions button", "anotherAccepted")
    assert cells(page, "#board .latest") == ["[0, 0] B"]
    page.keyboard.press("ArrowLeft")
    place = page.inner_text(".line[aria-current] .text")

    path.write_text(WRONG.replace("while todo:", "while todo"))
    see(page, "#banner", "does not load just now")
    path.write_text("# Mended.\n" + RIGHT.replace("todo = [", "print('hello')\n    todo = ["))
    see(page, "h1", "mine: Right on this board")
    see(page, "#solutions button", "mineAccepted")
    assert place.startswith(page.inner_text(".line[aria-current] .text"))
    assert (page.inner_text("#prints").strip(), page.is_visible("#banner")) == ("hello", False)
    assert len(cells(page, "#board i")) == 2

    server.send_signal(signal.SIGINT)
    see(page, "#banner", "has stopped")


@pytest.mark.slow
def test_a_board_can_be_drawn_pasted_picked_saved_and_explained(
    start, visit, write, judge, tmp_path
):
    write("solutions/mine.py", WRONG)
    page = visit(start()[1], width=390)
    see(page, "h1", "Wrong answer")
    page.check("[value=draw]")
    page.fill("#rows", "3")
    page.fill("#cols", "4")
    page.click("#drawing [title^='[2, 3]']")
    page.check("#places-click")
    page.click("#drawing [title^='[2, 0]']")
    page.wait_for_selector("#board .clicked[title^='[2, 0]']")
    assert "[2, 3] M" in cells(page, "#board i")
    page.click("#save")
    see(page, "#said", "Saved in cases/mine.json")
    [case] = json.loads((tmp_path / "cases/mine.json").read_text())["cases"]
    assert (case["board"][2], case["click"]) == ("EEEM", [2, 0])
    assert page.evaluate(CUT_OFF) == []

    page.check("[value=paste]")
    page.fill("#pasted", '[["E","Q"]]\n[0,0]')
    see(page, "#banner", "'Q'")
    assert page.is_disabled("#save")
    page.fill("#pasted", '[["E","E"]]\n[0,2]')
    see(page, "#banner", "off the 1x2 board")
    page.fill("#pasted", '[["E","M","E"]]\n[0,1]')
    see(page, "h1", "Right on this board")
    page.check("[value=stored]")
    page.select_option("#stored", label="single mine (1x1)")
    page.wait_for_selector("#board i:only-of-type")

    page.click("#explain")
    see(page, "#repair", "line 13")
    assert not page.is_visible("#repair pre")
    page.click("#repair summary")
    assert "if mines >= 1 else" in page.inner_text("#repair pre")


def test_it_answers_its_own_page_alone_and_within_limits(start, write, judge, few):
    write("solutions/mine.py", RIGHT)
    other = write("other.py", RIGHT)
    _, address = start(*few)
    assert address.startswith("http://127.0.0.1:")
    assert eventually(lambda: '"isAccepted":true' in ask(address, "state")[1])
    for path in "", "state", "cases", "report":
        assert ask(address, path, token="")[0] == ask(address, path, token="token=%C3%A9")[0] == 403
    assert ask(address, "state", Host="example.com")[0] == 403
    assert ask(address, "try", {"name": "mine"}, Origin="http://example.com")[0] == 403
    assert ask(address, "try", {"name": "mine"}, Origin=address.partition("/?")[0])[0] == 200
    for path, body, status, words in [
        ("try", {"name": str(other)}, 400, "not one of the watched"),
        ("try", {"name": "mine", "board": ["E" * 51] * 50, "click": [0, 0]}, 400, "2,500 cells"),
        ("try", {"name": "mine", "board": ["E"], "click": [0, 1]}, 400, "off the 1x1 board"),
        ("try", "[" * 50_000, 400, "JSON object"),
        ("try", "{", 400, "JSON object"),
        ("read", {"text": "E" * 70_000}, 413, "64 KB"),
        ("report", None, 200, "There is no saved report yet"),
    ]:
        answer = ask(address, path, body)
        assert (answer[0], words in answer[1]) == (status, True), answer
    judge("bench", "--quick", "--size", 5, "--family", "empty")
    assert "minejudge report 0001" in ask(address, "report")[1]


def test_a_busy_port_is_named(judge):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        error = judge("watch", "--web", "--no-browser", "--port", port, status=2).stderr
    assert f"port {port}: address already in use; choose another" in error


def test_ctrl_c_in_the_middle_of_a_call_leaves_nothing_running(start, write, few):
    write("solutions/mine.py", doing("if len(board) == 5: time.sleep(20)"))
    server, address = start(*few, "--time-limit", 30)
    assert eventually(lambda: '"isAccepted":true' in ask(address, "state")[1])
    url, body = urlsplit(address), {"name": "mine", "board": ["E"] * 5, "click": [0, 0]}
    connection = HTTPConnection(url.netloc)
    connection.request(
        "POST", f"/try?{url.query}", json.dumps(body), {"Content-Type": "application/json"}
    )
    workers = eventually(lambda: psutil.Process(server.pid).children(recursive=True))
    server.send_signal(signal.SIGINT)
    assert server.wait(10) == 130
    assert workers
    assert psutil.wait_procs(workers, 10)[1] == []
    connection.close()


def listed(page):
    return page.locator("#solutions button").all_text_contents()


def is_current(page):
    return page.wait_for_selector("#work:not(.is-stale) #stepper")


@pytest.mark.slow
def test_the_list_follows_the_files_and_the_cases(start, visit, write, tmp_path):
    (tmp_path / "solutions").mkdir()
    page = visit(start()[1] + "#gone")
    see(page, "#banner", "new mine")
    path = write(
        "solutions/mine.py",
        doing("if len(board) == 13 == len(board[0]) and click == [5, 7]: return board"),
    )
    see(page, "#solutions button", "mineAccepted")
    write("cases/mine.json", '[{"name": "odd"')
    see(page, "#banner", "mine.json")
    write(
        "cases/mine.json", json.dumps([{"name": "odd", "board": ["E" * 13] * 13, "click": [5, 7]}])
    )
    see(page, "#solutions button", "mineWrong answer")
    write("solutions/other.py", RIGHT)
    path.unlink()
    see(page, "h1", "other: Right")
    assert eventually(lambda: listed(page) == ["otherAccepted"])


@pytest.mark.slow
def test_an_old_answer_is_marked_at_once_and_a_newer_request_cancels_it(start, visit, write, few):
    path = write("solutions/mine.py", RIGHT)
    write("solutions/slow.py", doing("if len(board) == 4: time.sleep(100)"))
    page = visit(start(*few, "--time-limit", 200)[1] + "#mine")
    tries = []
    page.on("request", lambda request: "/try" in request.url and tries.append(request))
    see(page, "#solutions button", "slowAccepted")
    is_current(page)
    for _ in range(4):  # More than can run at once.
        page.click("#solutions button:has-text('slow')")
        see(page, "#updating", "Running")
        assert not page.is_visible("#stepper")
        page.click("#solutions button:has-text('mine')")
        is_current(page)
    tries.clear()
    path.write_text(RIGHT + "# saved\n")
    see(page, ".line", "# saved")
    see(page, "#solutions button", "mineAccepted")
    assert len(tries) == 1
    path.write_text(doing("time.sleep(100)"))
    see(page, "#updating", "Out of date")


@pytest.mark.slow
def test_a_drawing_outlasts_typing_and_a_reload_and_the_keys_go_on_stepping(start, visit, write):
    write("solutions/mine.py", RIGHT)
    page = visit(start()[1])
    is_current(page)
    page.check("[value=draw]")
    page.click("#drawing [title^='[3, 4]']")
    page.fill("#rows", "")
    page.type("#rows", "10")
    page.reload()
    page.wait_for_selector("#board [title^='[9, 0]']")
    assert "[3, 4] M" in cells(page, "#drawing i")

    page.check("[value=paste]")
    page.fill("#pasted", text := "EEE/EEM")
    page.wait_for_selector("#work:not(.is-stale) #board [title='[1, 2] M']")
    page.click("#board [title^='[0, 0]']")
    before = page.input_value("#scrub")
    page.keyboard.press("w")
    assert (page.input_value("#pasted"), page.input_value("#scrub") != before) == (text, True)


@pytest.mark.slow
def test_memory_stays_flat_over_many_saves(start, write):
    write("solutions/mine.py", WRONG)
    server, _ = start()

    def resident_after(saves):
        for number in range(saves):
            assert any("Watching" in line for line in server.stdout)
            write("solutions/mine.py", f"{WRONG}# {number}\n")
        return psutil.Process(server.pid).memory_info().rss / 2**20

    settled = resident_after(4)
    assert resident_after(12) - settled < 15


@pytest.mark.slow
def test_the_note_on_a_deleted_file_goes_when_it_is_back_and_tab_goes_round(start, visit, write):
    path, _ = write("solutions/mine.py", WRONG), write("solutions/other.py", RIGHT)
    page = visit(start()[1])
    see(page, "h1", "mine: Wrong answer")
    path.unlink()
    see(page, "#said", "mine has been deleted")
    path.write_text(WRONG)
    page.wait_for_selector("#said:empty", state="attached")
    page.wait_for_selector("#work:not(.is-stale) h1:has-text('mine: Wrong')")
    see(page, "#solutions button", "mineWrong answer")
    assert missed_by_tab(page) == []
