"""Which row of a gradebook belongs to which student of a download. Doubt is never resolved."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from minejudge.kata.errors import InputError
from minejudge.marking.gradebook_layout import Layout, Row

_LEFT_OUT_OF_FOLDER_NAMES = re.compile(r"""[&<>"`|':\\/]""")  # By Moodle.


class Person(NamedTuple):
    """A student or a group, as the download has them."""

    name: str
    id: str | None

    @property
    def own_name(self) -> str:
        """The name without the id that was added to tell namesakes apart."""
        return self.name.removesuffix(f" ({self.id})")


class Matches(NamedTuple):
    names: dict[str, str]  # By a row's id, the name in the download whose mark it gets.
    disagreeing: list[str]  # Ids that the two sides give to different names, in words.


def match(layout: Layout, people: Sequence[Person]) -> Matches:
    """Read the whole download as one of persons or as one of groups, whichever explains more.

    A group's folder carries the group's id, which may be any participant's too. If the two
    readings explain as much, only the rows on which they agree are matched.
    """
    rows = layout.rows
    as_persons = _as_persons(rows, people)
    columns = range(max((len(row.groups) for row in rows.values()), default=0))
    readings = (_as_groups(rows, column, people) for column in columns)
    as_groups = max(readings, key=_explained, default={})
    if _explained(as_groups) > _explained(as_persons):
        return Matches(as_groups, [])
    disagreeing = [
        f"id {person.id} is {rows[person.id].name} here, and {person.name} there"
        for person in people
        if person.id in rows and as_persons.get(person.id) != person.name
    ]
    if _explained(as_groups) == _explained(as_persons):
        return Matches(dict(as_persons.items() & as_groups.items()), disagreeing)
    return Matches(as_persons, disagreeing)


def _explained(names: Mapping[str, str]) -> int:
    return len(set(names.values()))


def _as_persons(rows: Mapping[str, Row], people: Sequence[Person]) -> dict[str, str]:
    """Match by id, where the whole names agree and nobody else has a claim to the row."""
    taken = {_letters(row.name) for row in rows.values()}
    claims = [
        (person.id, person.name)
        for person in people
        if person.id and person.id in rows and _agree(person.own_name, rows[person.id], taken)
    ]
    uses = Counter(number for number, _ in claims)
    return {number: name for number, name in claims if uses[number] == 1}


def _agree(name: str, row: Row, taken: Collection[str]) -> bool:
    """Whether a name in a download is a row's whole name, as a platform may spell it.

    Canvas puts the surname first, and older releases drop letters that are not ASCII. Moodle may
    put the group first. Such a spelling counts only if it is nobody's own name in the gradebook.
    """
    if (letters := _letters(name)) in (_letters(row.name), _letters(row.anonymous_name)):
        return bool(letters)
    words = row.name.split()
    starts = [0] if "," in row.name else range(len(words))
    spellings = [" ".join(words[start:] + words[:start]) for start in starts]
    spellings += [f"{group}-{row.name}" for group in row.groups]
    in_ascii = _ascii_letters(name)
    is_mostly_ascii = 2 * len(_ascii_letters(row.name)) > len(_letters(row.name))
    return letters not in taken and any(
        letters == _letters(spelling) or (is_mostly_ascii and in_ascii == _ascii_letters(spelling))
        for spelling in spellings
    )


def _as_groups(rows: Mapping[str, Row], column: int, people: Sequence[Person]) -> dict[str, str]:
    """Match by the group in one column, where a name belongs to one group on either side."""
    groups = {row.groups[column] for row in rows.values()}
    folders: dict[str, str] = {}
    for spelt in _as_a_folder, _letters:
        here = _unique(((group, group) for group in groups), spelt)
        there = _unique(((person.own_name, person.name) for person in people), spelt)
        folders = {here[key]: there[key] for key in here if key and key in there} | folders
    members = ((number, row.groups[column]) for number, row in rows.items())
    return {number: folders[group] for number, group in members if group in folders}


def _unique(pairs: Iterable[tuple[str, str]], spelt: Callable[[str], str]) -> dict[str, str]:
    """Index values by the spelling of their names, leaving out any spelling that several share."""
    values = defaultdict(list)
    for name, value in pairs:
        values[spelt(name)].append(value)
    return {key: same[0] for key, same in values.items() if len(same) == 1}


def _as_a_folder(group: str) -> str:
    name = _LEFT_OUT_OF_FOLDER_NAMES.sub("", unicodedata.normalize("NFC", group))
    return " ".join(name.replace("_", " ").split())


def _letters(name: str) -> str:
    """Reduce a name to its letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _ascii_letters(name: str) -> str:
    return _letters(unicodedata.normalize("NFC", name).encode("ascii", "ignore").decode())


def called(name: str, people: Sequence[Person]) -> Person:
    """Find the one student with a name or id that the teacher typed. Raises InputError."""
    name = unicodedata.normalize("NFC", name)
    fitting = [person for person in people if name in (person.name, person.own_name, person.id)]
    if len(fitting) == 1:
        return fitting[0]
    problem = "fits several students" if fitting else "is not a known student"
    offered = fitting or _like(name, people)
    if not offered:
        raise InputError(f"{problem}; see the names that `mark` shows")
    uses = Counter(person.name for person in offered)
    names = (
        f"id {one.id}" if one.id and (one.name == name or uses[one.name] > 1) else repr(one.name)
        for one in offered
    )
    raise InputError(f"{problem}; did you mean {' or '.join(names)}?")


def _like(name: str, people: Sequence[Person]) -> list[Person]:
    """List those whose names hold every word of this one, or else those whose names are close."""
    words = set(map(_letters, name.split())) - {""}
    holding = [one for one in people if words and all(w in _letters(one.name) for w in words)]
    close = get_close_matches(name, {person.own_name for person in people})
    return holding or [person for person in people if person.own_name in close]
