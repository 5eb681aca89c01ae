"""Who needs a look, and what the teacher finds on the page."""

import re

import pytest
from helpers import RIGHT, ROOT, doing, need_toolchain
from programs import CPP, JAVA

from minejudge.marking.likeness import fingerprint
from minejudge.reading.source import Source

UNFINISHED = """
def update_board(board, click):
    if board[click[0]][click[1]] == "M":
        board[click[0]][click[1]] = "X"
    return board
"""
TWO_SUM = (
    "def two_sum(numbers, target):\n    return [n for n in numbers if target - n in numbers]\n"
)
SHIPPED = (ROOT / "solutions/stack_dfs.py").read_text()


def reviews(judge, *options):
    return {mark["student"]: mark for mark in judge.json("mark", "class", *options)["students"]}


@pytest.mark.slow
def test_whoever_may_deserve_far_more_is_listed_the_most_doubtful_first(judge, write):
    write("class/begun/a.py", UNFINISHED)
    write("class/fine/a.py", RIGHT.replace("str(mines)", "mines"))
    write("class/helper/a.py", doing("prepare(board)"))
    write("class/second/a.py", RIGHT + UNFINISHED)
    write("class/uploads/a.py", RIGHT), write("class/uploads/a_v2.py", UNFINISHED)
    write("class/wrong twice/a.py", UNFINISHED + UNFINISHED)
    write("class/zcopy/a.py", SHIPPED + "\nprint(update_board([['E']], [0, 0]))\n")
    marks = reviews(judge)
    assert marks["fine"]["review"] == []
    assert "at line 1 is right" in marks["second"]["review"][0]
    assert "in uploads/a.py is right" in marks["uploads"]["review"][0]
    assert "under half marks" in marks["wrong twice"]["review"][0]
    assert "solutions/stack_dfs.py" in marks["zcopy"]["review"][0]
    listed = re.findall(r"(?m)^  ([a-z ]+) \(\d+\): ", judge("mark", "class").stdout)
    assert [name for name in listed if name != "helper"] == [
        *("second", "uploads", "begun", "wrong twice", "zcopy")
    ]


@pytest.mark.slow
def test_of_two_spellings_of_a_fault_the_lower_mark_is_listed(judge, write):
    write("class/plain.py", RIGHT.replace('"X"', '"x"'))
    write("class/odd.py", RIGHT.replace('"X"', "chr(120)").replace("str(mines)", "'%d' % mines"))
    write("r.toml", "slip = 5")
    marks = reviews(judge, "--rubric", "r.toml")
    assert (marks["plain"]["score"], marks["plain"]["review"]) == (95, [])
    assert marks["odd"]["score"] == 95 or "fails like plain" in marks["odd"]["review"][0]


@pytest.mark.parametrize("place", ["class/{0}/two_sum.{0}", "class/{0}.{0}"])
def test_another_problems_file_gets_no_mark_whatever_its_suffix(judge, write, place):
    texts = {"py": TWO_SUM, "txt": TWO_SUM, "md": f"```python\n{TWO_SUM}```\n"}
    texts["java"] = "class Solution { int twoSum(int[] a) { return a[0] + a[1]; } }"
    for suffix, text in texts.items():
        write(place.format(suffix), text)
    marks = reviews(judge)
    assert {name: (marks[name]["score"], len(marks[name]["review"])) for name in marks} == (
        dict.fromkeys(texts, (None, 1))
    )


@pytest.mark.parametrize(
    ("suffix", "text", "with_a_test"),
    [
        ("py", RIGHT, RIGHT + "board = [['E']]\nclick = 0, 0\nprint(update_board(board, click))\n"),
        ("py", RIGHT, f"def test():\n    assert update_board([['E']], [0, 0])\n{RIGHT}"),
        ("cpp", CPP, CPP + "\nvoid show(int n) { cout << n; }\nint main() { show(1); }\n"),
        (
            "java",
            JAVA,
            JAVA.replace("{", "{ public static void main(String[] a) { new A(); }\n", 1),
        ),
    ],
    ids=["python script", "python test", "cpp", "java"],
)
def test_a_main_or_a_test_does_not_hide_a_copy(write, suffix, text, with_a_test):
    changed = re.sub("X(?=['\"])", "Y", text)
    plain, tested, other = (
        fingerprint(Source.at(write(f"a.{suffix}", code))) for code in (text, with_a_test, changed)
    )
    assert plain == tested != other


def test_a_change_in_a_helper_or_a_table_makes_other_code(write):
    texts = [
        f"STEP = {step}\ndef helper(n):\n    return n {sign} STEP\n" + doing("helper(1)")
        for step, sign in [(1, "+"), (2, "+"), (1, "-")]
    ]
    assert len({fingerprint(Source.at(write("a.py", text))) for text in texts}) == 3


@pytest.mark.parametrize("language", ["python", pytest.param("cpp", marks=pytest.mark.slow)])
def test_a_students_code_is_not_told_the_teachers_environment(judge, write, language):
    need_toolchain(language)
    if language == "python":
        write("class/a.py", doing("raise ValueError(os.environ.get('TOKEN', 'unset'))"))
    else:
        thrown = 'throw runtime_error(getenv("TOKEN") ? getenv("TOKEN") : "unset");'
        write(
            "class/a.cpp",
            f"vector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& c) {{ if (c[0] >= 0) {thrown} return b; }}",
        )
    judge.env["TOKEN"] = "hush"
    printed = judge("mark", "class", "--rubric", "cases", "--json", "-", status=1).stdout
    assert ("hush" in printed, "unset" in printed) == (False, True)


def test_a_students_entry_has_their_mark_and_their_whole_file(judge, write, visit, tmp_path):
    write("class/ann.py", "# <b>First</b>\n" + RIGHT.replace("str(mines)", "mines"))
    write("class/bo.py", RIGHT), write("class/cy.pdf", "%PDF-1.4")
    judge("mark", "class", status=1), judge("report", status=0)
    page = visit((tmp_path / "reports/0001.html").as_uri(), 390)
    assert "1 accepted · 1 not accepted · 1 with no mark" in page.inner_text("#answer")
    for name, heading in ("cy", "no mark"), ("bo", "100 of 100"), ("ann", "85 of 100"):
        page.click(f".students a:text('{name}')")
        assert page.inner_text(":target h3").startswith(f"{name}: {heading}")
    assert page.locator(":target .account .number").all_inner_texts() == ["100", "-15", "85 of 100"]
    assert page.locator(":target .source > code").count() == 1 + len(RIGHT.splitlines())
    assert "<b>First</b>" in page.inner_text(":target .source")
    assert "mines" in " ".join(page.locator(":target .faulty").all_inner_texts())

    page.emulate_media(media="print")
    style = "(part, name) => getComputedStyle(part)[name]"
    assert page.locator("thead th").first.evaluate(style, "position") == "static"
    assert page.locator(".bar b").first.evaluate(style, "printColorAdjust") == "exact"
    assert page.locator("details pre").first.is_visible()
