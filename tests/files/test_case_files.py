"""Case files and pastes."""

import json
from contextlib import suppress

import pytest
from helpers import FIXTURES, SMALL_CASES, position
from hypothesis import given, settings
from hypothesis import strategies as st

from minejudge.files import case_files, inputs, paste
from minejudge.kata.cases import solved
from minejudge.kata.errors import InputError
from minejudge.kata.strategies import standard_positions

CORNER = position("EEE/EEE/EEM", 0, 0)
CASE = '{"name": "扫雷", "board": ["EEE", "EEE", "EEM"], "click": [0, 0]}'
FILE = f'{{"format": 1,\n"cases": [\n{CASE}\n]}}\n'
BOARD = '[["E","E","E"],["E","E","E"],["E","E","M"]]'
PASTES = sorted((FIXTURES / "pastes").iterdir())


@pytest.mark.parametrize(
    "content",
    [
        CASE,
        f"[{CASE}]",
        FILE,
        FILE.replace("\n", "\r\n").encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.encode("utf-16-be"),
        FILE.encode("gbk"),
        FILE.replace('"', "'"),
        f"```json\n{FILE}```\n",
        FILE.replace('"EEM"', '" EEM "').replace(": 1,", ": 1.0,"),
        FILE.replace(" ", "\u00a0"),
        FILE.replace('"board"', "\u201cboard\u201d"),
        FILE.replace("]}", "],}").replace('"EEM"', '"EEM",'),
        "// mine\n" + FILE.replace("\n", " /* c */ # d\n"),
        FILE.replace('"click": [0, 0]', "click: (0, 0)"),
        CASE.replace('["EEE", "EEE", "EEM"]', BOARD),
        CASE.replace("}", ', "expected": ["BBB", ["B", 1, 1], "B1M"]}'),
    ],
)
def test_a_case_file_reads_the_same_however_it_was_saved(write, content):
    assert case_files.read(write("a.json", content)) == [solved("扫雷", CORNER)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CASE.replace('"EEM"', '"EM"'), 'case 1 "扫雷": board: is ragged: row 2 has 2 cells'),
        (CASE.replace("EEM", "EEQ"), "unknown symbol 'Q' at [2, 2]"),
        (CASE.replace("[0, 0]", "[3, 0]"), "click [3, 0] is off the 3x3 board"),
        (CASE.replace("[0, 0]", "[0, -1]"), "click [0, -1] is off"),
        (CASE.replace("[0, 0]", "[true, 0]"), "two whole numbers"),
        (CASE.replace("click", "clik"), "unknown key 'clik'; did you mean 'click'?"),
        (FILE.replace("cases", "cses"), "did you mean 'cases'?"),
        (CASE.replace('"name"', '"click"'), "'click' appears twice"),
        (CASE.replace("}", ', "expected": ["BBB", "B21", "B1M"]}'), "cell [1, 1] is '2'"),
        (CASE.replace("}", ', "suite": "hard"}'), "suite must be"),
        (FILE[:50], "line 3, column 26: the JSON is cut off"),
        (FILE.replace('"format": 1', '"format": 2'), "format is 2"),
        ('{"board": [], "click": [0, 0]}', "one or more rows"),
        (f"[{CASE}, 7]", "case 2: needs a board"),
        ("", "no cases"),
        ('{"cases": []}', "no cases"),
        pytest.param("[" * 100_000, "nested deeper", id="deep"),
        pytest.param(" " * (inputs.MAX_BYTES + 1), "larger than the limit", id="huge"),
        pytest.param(
            json.dumps({"board": ["E" * 1001] * 1000, "click": [0, 0]}), "1,000,000", id="wide"
        ),
    ],
)
def test_a_bad_case_file_is_refused_with_file_place_and_cause(write, content, message):
    with pytest.raises(InputError, match=r"bad\.json: ") as refusal:
        case_files.read(write("bad.json", content))
    assert message in str(refusal.value)


@given(
    st.lists(
        st.tuples(st.text(min_size=1), standard_positions(6), st.booleans()), min_size=1, max_size=3
    )
)
def test_the_standard_form_reads_back_whole(drawn):
    cases = [
        solved(name, drawn_position)._replace(extended=extended)
        for name, drawn_position, extended in drawn
    ]
    assert case_files.parse(case_files.render(cases)) == cases


def test_adding_keeps_what_was_there_and_backs_up_comments(write):
    path = write("mine.json", "# precious\n" + FILE)
    is_new, backup = case_files.add(path, SMALL_CASES + SMALL_CASES)
    assert is_new == [False, True, True, False, False, False]
    assert [case.name for case in case_files.read(path)] == ["扫雷", "mine", "wide"]
    assert backup.read_text("utf-8") == "# precious\n" + FILE


def test_adding_to_a_broken_file_changes_nothing(write):
    path = write("mine.json", FILE[:50])
    with pytest.raises(InputError):
        case_files.add(path, SMALL_CASES)
    assert path.read_text("utf-8") == FILE[:50]


@st.composite
def damaged(draw):
    data = bytearray(
        draw(st.sampled_from([FILE.encode(), *(path.read_bytes() for path in PASTES)]))
    )
    pieces = st.binary(max_size=3) | st.sampled_from([bytes([c]) for c in b"[]{}(),\"'\n-19E:/ "])
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 5))] = draw(pieces)
    return bytes(data)


@pytest.mark.parametrize("parse", [case_files.parse, lambda text: paste.parse(text).cases])
@settings(max_examples=500)
@given(st.binary() | damaged())
def test_any_bytes_give_cases_or_a_clean_error(parse, data):
    with suppress(InputError):
        for case in parse(inputs.decode(data)):
            assert case.expected == solved("", case.position).expected


@pytest.mark.parametrize(
    "text", ["Loë Dösé-Nuçlôvé", "é", "# coding: latin-1\nZoë", "ÃÂ¿÷", "Å\nÄ\nÖ"]
)
def test_valid_utf8_is_read_as_utf8(text):
    assert inputs.decode(text.encode()) == text


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\x1a\ufeff")))
def test_any_valid_utf8_is_read_as_utf8(text):
    assert inputs.decode(text.encode()) == text


def test_utf16_with_no_mark_is_not_taken_for_utf8():
    assert inputs.decode('{"board": ["E"]}\n'.encode("utf-16-le")) == '{"board": ["E"]}\n'
