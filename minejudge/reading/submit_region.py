"""The part of a file that an editor's LeetCode plug-in submits."""

import re

_MARKER = re.compile(
    r"[ \t]*(?:#|//|/\*)[#/* \t]*(?:@lc code=|leetcode submit region )(start|begin|end)\b"
)


def submit_region(text: str) -> str:
    """Blank every line outside the submit markers. A text without a pair of them stays whole."""
    lines, kept, start = text.split("\n"), set[int](), None
    for number, line in enumerate(lines):
        marker = _MARKER.match(line)
        if marker and marker[1] != "end":
            start = number
        elif marker and start is not None:
            kept.update(range(start, number + 1))
            start = None
    return "\n".join(line * (number in kept) for number, line in enumerate(lines)) if kept else text
