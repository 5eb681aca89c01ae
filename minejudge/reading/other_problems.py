"""Telling this kata's files from the others in a repository of LeetCode problems.

This goes by words and names alone, as parsing hundreds of files would take too long. So it errs on
the side of keeping a file, which the parser then looks at.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from minejudge.files import inputs
from minejudge.kata.errors import InputError
from minejudge.languages.language import MAX_SOURCE_BYTES

NUMBER = "529"
FEWEST_IN_A_COLLECTION = 6  # With fewer strangers, they may be attempts that went far astray.

_THIS_KATA = re.compile(rf"(?<!\d)0*{NUMBER}(?!\d)|mine[-_ ]?sweeper|扫雷", re.IGNORECASE)
_ITS_FUNCTION = re.compile(r"update[_-]?board", re.IGNORECASE)
_ITS_WORDS = re.compile(r"minesweeper|click.{0,2000}['\"]M['\"]", re.IGNORECASE | re.DOTALL)
# As in 0001-two-sum, 1.two-sum.py and p1_two_sum.
_NUMBERED_TITLE = re.compile(r"(?:^|/)[a-z_]{0,3}\d{1,4}[-._ ]+[a-z0-9]+[-_ ][a-z]", re.IGNORECASE)
_FROM_LEETCODE = re.compile(r"class Solution\b|@lc (?:app|code)=|leetcode\.c", re.IGNORECASE)


def is_named_for_the_kata(name: str) -> bool:
    return bool(_THIS_KATA.search(name))


def speaks_of_the_kata(text: str) -> bool:
    """Whether code has a word that other games with a board to update do not need."""
    return bool(re.search(r"click|minesweeper|['\"]M['\"]", text, re.IGNORECASE))


def of_other_problems(files: Iterable[Path], top: Path, is_a_guess: bool) -> set[Path]:
    """Pick the files under a folder that have nothing to do with this kata.

    In a folder that was given as holding solutions, such a file must also look like another
    problem's, or be one among many like it.
    """
    strangers, certain, total = set(), set(), 0
    for path in files:
        total += 1
        name, text = path.relative_to(top).as_posix(), _text_of(path)
        is_numbered = bool(_NUMBERED_TITLE.search(name))
        if text is not None and not _may_be_this_kata(name, text, is_numbered):
            strangers.add(path)
            if is_numbered or _FROM_LEETCODE.search(text):
                certain.add(path)
    is_a_collection = len(strangers) >= max(FEWEST_IN_A_COLLECTION, total / 2)
    return strangers if is_a_collection or is_a_guess else certain


def _may_be_this_kata(name: str, text: str, is_numbered: bool) -> bool:
    if is_named_for_the_kata(name) or _ITS_WORDS.search(text):
        return True
    # Other problems about boards may have a helper of the same name.
    return bool(_ITS_FUNCTION.search(text)) and ("click" in text or not is_numbered)


def _text_of(path: Path) -> str | None:
    try:
        return inputs.read_text(path, MAX_SOURCE_BYTES)
    except InputError:
        return None
