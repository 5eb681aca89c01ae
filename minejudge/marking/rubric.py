"""How marks are given, and the TOML file in which a teacher changes that."""

import os
import tomllib
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from minejudge.files import inputs
from minejudge.kata.english import listed
from minejudge.kata.errors import InputError
from minejudge.marking.matching import Person, called
from minejudge.results.model import TeachersMark

MAX_BYTES = 2**20
WEIGHTS = {"mine_click": 15, "digits": 20, "flood": 25, "stopping": 15, "edges": 15, "midgame": 10}
SHARE_OF_A_SLIP = 0.15
_KEYS = ("total", "slip", "late", "imports", "weights", "marks")
_KEYS_OF_A_MARK = ("mark", "comment", "upload")


class Rubric(NamedTuple):
    by_rules: bool
    total: float = 100
    weights: Mapping[str, float] = WEIGHTS  # Only their proportions matter.
    slip: float = 100 * SHARE_OF_A_SLIP  # This and the rest are in points of the total.
    late: float = 0
    marks: Mapping[str, TeachersMark] = {}  # By a student's name or id.
    imports: Collection[str] = ()  # Allowed, besides the standard library.
    file: "RubricFile | None" = None


def rubric_named(text: str) -> Rubric:
    if text in ("cases", "rules"):
        return Rubric(by_rules=text == "rules")
    if not os.path.lexists(text):
        raise InputError(f"--rubric {text}: is not `cases`, `rules` or a TOML file")
    return RubricFile(Path(text)).rubric()


class RubricFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = inputs.read_text(path, MAX_BYTES)
        self._text = unicodedata.normalize("NFC", text)  # Students' names are in this form too.
        try:
            self._values = tomllib.loads(self._text)
        except tomllib.TOMLDecodeError as error:
            last = f"line {self._text.rstrip().count(chr(10)) + 1}"
            raise InputError(
                f"{path}: not TOML: {str(error).replace('end of document', last)}"
            ) from None
        except (RecursionError, ValueError):
            raise InputError(f"{path}: not TOML: a value is too deep or too long") from None

    def rubric(self) -> Rubric:
        self._refuse_unknown(self._values, _KEYS)
        total = self._number("total", default=100)
        if total == 0:
            raise self.error("must be more than 0", "total")
        self._refuse_unknown(self._table("weights"), WEIGHTS, "weights")
        weights = {
            name: self._number("weights", name, default=usual) for name, usual in WEIGHTS.items()
        }
        if not any(weights.values()):
            raise self.error("are all 0", "weights")
        imports = self._values.get("imports", [])
        if not isinstance(imports, list) or not all(isinstance(name, str) for name in imports):
            raise self.error('must be a list of names, such as ["numpy"]', "imports")
        return Rubric(
            by_rules=True,
            total=total,
            weights=weights,
            slip=self._number("slip", default=total * SHARE_OF_A_SLIP, most=total),
            late=self._number("late", most=total),
            marks={name: self._teachers_mark(name, total) for name in self._table("marks")},
            imports=imports,
            file=self,
        )

    def _teachers_mark(self, student: str, total: float) -> TeachersMark:
        """Read `name = 18`, or `name = { mark = 18, comment = "...", upload = "..." }`."""
        given = self._table("marks")[student]
        if not isinstance(given, dict):
            return TeachersMark(self._number("marks", student, most=total))
        self._refuse_unknown(given, _KEYS_OF_A_MARK, "marks", student)
        if "mark" not in given:
            raise self.error("needs a mark, such as { mark = 18 }", "marks", student)
        for key in "comment", "upload":
            if not isinstance(given.get(key, ""), str):
                raise self.error("must be text in quotes", "marks", student, key)
        mark = self._number("marks", student, "mark", most=total)
        return TeachersMark(mark, given.get("comment", ""), given.get("upload", ""))

    def refuse_unclear_names(self, students: Sequence[Person]) -> None:
        """Raise InputError unless each mark is for one student, and is that student's only one."""
        keys: dict[Person, str] = {}
        for key in self._table("marks"):
            try:
                student = called(key, students)
            except InputError as error:
                raise self.error(str(error), "marks", key) from None
            if keys.setdefault(student, key) != key:
                raise self.error(f"is the same student as {keys[student]!r}", "marks", key)

    def _refuse_unknown(
        self, table: Mapping[str, Any], known: Collection[str], *place: str
    ) -> None:
        for key in (name for name in table if name not in known):
            advice = f"use {listed(list(known))}"
            if key in _KEYS and place:
                advice = f"put it above [{place[0]}]"
            elif close := get_close_matches(key, known, 1):
                advice = f"did you mean {close[0]!r}?"
            raise self.error(f"is not a known setting; {advice}", *place, key)

    def _table(self, key: str) -> dict[str, Any]:
        table = self._values.get(key, {})
        if not isinstance(table, dict):
            raise self.error(f"must be a table, under a line [{key}]", key)
        return table

    def _number(self, *keys: str, default: float = 0, most: float = 1e6) -> float:
        value = _look_up(self._values, keys)
        if value is None:
            return default
        if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
            raise self.error(f"must be a number from 0 to {most:,.10g}, not {value!r:.40}", *keys)
        return float(value)

    def error(self, cause: str, *keys: str) -> InputError:
        return InputError(f"{self.path}: line {self._line_of(keys)}: {keys[-1]!r} {cause}")

    def _line_of(self, keys: tuple[str, ...]) -> int:
        """Find the line that defines a key, by parsing ever shorter starts of the file."""
        lines = self._text.split("\n")
        mentions = [at for at, line in enumerate(lines) if keys[-1] in line][:50]
        for at in reversed(mentions):
            with suppress(tomllib.TOMLDecodeError):
                is_a_comment = lines[at].lstrip().startswith("#")
                if (
                    not is_a_comment
                    and _look_up(tomllib.loads("\n".join(lines[:at])), keys) is None
                ):
                    return at + 1
        return 1


def _look_up(values: object, keys: tuple[str, ...]) -> object:
    for key in keys:
        values = values.get(key) if isinstance(values, dict) else None
    return values
