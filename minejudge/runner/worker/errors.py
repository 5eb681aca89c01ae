"""An exception as its author needs to see it: only their own lines."""

import linecache
import os
import sys
from itertools import groupby

SHOWN_FRAMES = 6
_JUDGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
_LIBRARY = os.path.dirname(os.__file__) + os.sep


def report(error: BaseException, path: str) -> dict[str, object]:
    kind = type(error).__name__
    try:
        summary = f"{kind}: {str(error)[:500]}".removesuffix(": ")
    except Exception:  # Even its __str__ is the solution's code.
        summary = kind
    frames = _own_frames(error, path)
    lines = []
    for (file, line, function), run in groupby(frames):
        again = len(list(run))
        place = f"{os.path.basename(file)}, line {line}, in {function}"
        source = linecache.getline(file, line).strip()[:200]
        lines.append(f"{place}{f' ({again:,} times)' * (again > 1)}\n    {source}")
    if len(lines) > SHOWN_FRAMES:
        lines[2 : 2 - SHOWN_FRAMES] = ["..."]
    message = summary + (f" (line {frames[-1][1]})" if frames and frames[-1][0] == path else "")
    return {
        "verdict": "MLE" if isinstance(error, MemoryError) else "RE",
        "message": message + _hint(error, len(frames)),
        "kind": kind,
        "traceback": "\n".join([*lines, summary]),
    }


def _own_frames(error: BaseException, path: str) -> list[tuple[str, int, str]]:
    frames, step = [], error.__traceback__
    while step:
        code = step.tb_frame.f_code
        if (file := code.co_filename) == path or not _is_foreign(file):
            frames.append((file, step.tb_lineno or 0, code.co_name))
        step = step.tb_next
    return frames


def _is_foreign(file: str) -> bool:
    return file.startswith((_JUDGE, _LIBRARY, "<")) or "site-packages" in file


def _hint(error: BaseException, depth: int) -> str:
    if isinstance(error, SystemExit):
        return "; return the board instead of exiting"
    if isinstance(error, EOFError):
        return "; there is no input to read: the board and the click are the arguments"
    if isinstance(error, RecursionError) and depth < sys.getrecursionlimit() // 4:
        return (
            f"; Python {sys.version.split()[0]} stops recursion through C (generators in any(), "
            f"functools.cache) near depth {depth:,}, whatever the limit. Use a plain loop there"
        )
    return ""
