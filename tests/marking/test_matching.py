"""No row of a gradebook ever gets another student's mark."""

import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minejudge.kata.errors import InputError
from minejudge.marking.gradebook_layout import read
from minejudge.marking.matching import Person, called, match

NAMES = st.tuples(
    st.sampled_from(["Al", "Alba", "Ann", "Anna", "Mary-Ann", "Zoë", "Li", "Иван", "伟"]),
    st.sampled_from(["A", "Li", "Lee", "Leeson", "Barba", "O'Lee", "Müller", "Петров", "王"]),
)
GROUPS = ["A", "B", "a", "1", "2", "12", "1-2", "C++", "C#", "Team_A", "Lee", "Al", "R&D", "组"]
IDS = st.permutations([str(number) for number in range(1, 15)])


def layout(*lines):
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return read(text.getvalue(), None, None)[2]


def worksheet(rows, is_in_english):
    headings = ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum grade"]
    lines = ([f"Participant {number}", name, "Sent", group, "", 20] for number, name, group in rows)
    return layout(headings if is_in_english else list("abcdef"), *lines)


def downloaded(entries):
    """Name the entries apart, as `mark` does."""
    return [Person(f"{name} ({number})", number) for name, number in entries]


def some_of(data, items):
    return [item for item in items if data.draw(st.booleans())]


@settings(max_examples=150)
@given(st.lists(NAMES, min_size=1, max_size=8), IDS, st.booleans(), st.data())
def test_students_get_their_own_marks_and_never_a_strangers(names, ids, is_canvas, data):
    def spelt(first, last):
        return re.sub(r"\W", "", last + first).lower() if is_canvas else f"{first} {last}"

    pupils = dict(zip(ids, names, strict=False))
    if is_canvas:
        lines = ([f"{last}, {first}", number, ""] for number, (first, last) in pupils.items())
        book = layout(["Student", "ID", "Lab (1)"], ["Points Possible", "", 20], *lines)
    else:
        groups = st.sampled_from(GROUPS)
        book = worksheet([(n, spelt(*name), data.draw(groups)) for n, name in pupils.items()], True)
    own = downloaded((spelt(*pupils[number]), number) for number in some_of(data, pupils))
    # From another assignment, in which the same ids stand for other members of the class.
    others = [(data.draw(st.sampled_from(names)), number) for number in some_of(data, pupils)]
    strangers = downloaded((spelt(*name), n) for name, n in others if name != pupils[n])
    assert match(book, own + strangers).names == {person.id: person.name for person in own}


@settings(max_examples=150)
@given(st.lists(st.tuples(NAMES, st.sampled_from(GROUPS)), min_size=1), IDS, IDS, st.data())
def test_members_get_their_own_groups_mark_whatever_its_id(members, ids, group_ids, data):
    rows = [(n, " ".join(name), group) for n, (name, group) in zip(ids, members, strict=False)]
    sent = some_of(data, sorted({group for *_, group in rows}))
    folders = [group.replace("_", " ").replace("&", "") for group in sent]
    people = downloaded(zip(folders, group_ids, strict=False))
    theirs = {group: person.name for group, person in zip(sent, people, strict=True)}
    found = match(worksheet(rows, data.draw(st.booleans())), people).names
    assert found == {number: theirs[group] for number, _, group in rows if group in theirs}


@pytest.mark.parametrize(
    ("name", "row", "agrees"),
    [
        ("mllerzo", "Müller, Zoë", True),
        ("lovelace--ada", "Ada Lovelace", True),
        ("Ann Lee", "Anna Lee", False),
        ("Ann Lee", "Mary-Ann Lee", False),
        ("Lee", "Ann Lee", False),
        ("a", "Иван A", False),
    ],
)
def test_names_agree_only_as_whole_names(name, row, agrees):
    book = layout(["Student", "ID", "Lab (1)"], ["Points Possible", "", 20], [row, 1, ""])
    assert bool(match(book, [Person(name, "1")]).names) is agrees


def test_a_folder_that_may_be_a_group_or_a_person_fills_only_what_both_would():
    book = worksheet([("1", "Al Li", "Al Li"), ("2", "Bo Lee", "Al Li")], True)
    assert match(book, [Person("Al Li", "1")]).names == {"1": "Al Li"}


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Al Li", "fits several students; did you mean 'Al Li (1)' or 'Al Li (2)'?"),
        ("Li", "did you mean 'Al Li (1)' or 'Al Li (2)' or 'Bo Li'?"),
        ("3", "fits several students; did you mean 'Bo Li' or id 4?"),
    ],
)
def test_a_name_that_fits_several_students_offers_them_all(name, words):
    people = [*downloaded([("Al Li", "1"), ("Al Li", "2")]), Person("Bo Li", "3"), Person("3", "4")]
    with pytest.raises(InputError, match=re.escape(words)):
        called(name, people)
