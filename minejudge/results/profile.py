"""What a profile found, field for field as `profile --json` gives it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LineShare:
    line: int
    share: float  # Of the whole time, from 0 to 1. Time in the solution's other lines is theirs.
    file: str | None = None  # For a line of a helper.


@dataclass(frozen=True)
class Profile:
    solution: str
    family: str
    size: int
    lines: tuple[LineShare, ...] = ()  # The largest share first.
    helper_lines: tuple[LineShare, ...] = ()
    left_out: tuple[str, ...] = ()
