"""Which row of a gradebook belongs to which student of a download."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from minejudge.marking.gradebook_layout import Layout, Row


class Person(NamedTuple):
    """A student or a group, as the download has them."""

    name: str
    id: str | None


class Matches(NamedTuple):
    names: dict[str, str]  # By a row's id, the name in the download whose mark it gets.
    disagreeing: list[str]  # Ids that the two sides give to different names, in words.


def match(layout: Layout, people: Sequence[Person]) -> Matches:
    """Match rows by their group, or else by their id where the names agree.

    A group's folder carries the group's id, which may be any participant's too.
    """
    uses = Counter(_letters(_own_name(person)) for person in people)
    by_name = {_letters(_own_name(person)): person for person in people}
    names, groups = {}, set()
    for number, row in layout.rows.items():
        for key in map(_letters, row.groups):
            if key and uses[key] == 1 and not _agree(_own_name(by_name[key]), row):
                names[number] = by_name[key].name
                groups.add(by_name[key])
    disagreeing = []
    for person in people:
        if person.id in layout.rows and person not in groups:
            row = layout.rows[person.id]
            if _agree(_own_name(person), row) and person.id not in names:
                names[person.id] = person.name
            else:
                disagreeing.append(f"id {person.id} is {row.name} here, and {person.name} there")
    return Matches(names, disagreeing)


def _own_name(person: Person) -> str:
    """Take off the id that was added to tell namesakes apart."""
    return person.name.removesuffix(f" ({person.id})")


def _agree(name: str, row: Row) -> bool:
    """Whether a name in a download is a row's. Platforms reorder names, and drop some letters."""
    spellings = [(name, row.name), (_in_ascii(name), _in_ascii(row.name))]
    is_anonymous = _letters(name) == _letters(row.anonymous_name) != ""
    return is_anonymous or any(
        _is_within(one, other) or _is_within(other, one) for one, other in spellings
    )


def _is_within(name: str, other: str) -> bool:
    words = [word for word in map(_letters, re.split(r"[\s,_-]+", name)) if word]
    return bool(words) and all(word in _letters(other) for word in words)


def _letters(name: str) -> str:
    """Reduce a name to its letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _in_ascii(name: str) -> str:
    return unicodedata.normalize("NFC", name).encode("ascii", "ignore").decode()
