"""For each language: a right solution with a place for one more statement, and what to put there."""

from typing import NamedTuple

from helpers import doing


class Programs(NamedTuple):
    template: str  # BODY runs first in each call.
    statements: dict[str, str]


PROGRAMS = {
    "python": Programs(
        doing(
            "BODY", "import os, subprocess\nCALLS = []\ndef down(n): return n and 1 + down(n - 1)"
        ),
        {
            "nothing": "pass",
            "syntax error": "if if",
            "unchanged": "return board",
            "a row short": "return board[1:]",
            "nothing returned": "return None",
            "exception": "raise ValueError('boom')",
            "off the board": "board[len(board)][0] = 'B'",
            "exit": "os._exit(3)",
            "deep recursion": "down(5000)",
            "endless recursion": "down(-1)",
            "endless loop": "while True: pass",
            "memory": "for _ in range(400): CALLS.append(b'x' * 2**20)",
            "flood of prints": "while True: print('x' * 1000)",
            "print": "print('rows', len(board))",
            "leak": "if CALLS.append(1) or len(CALLS) > 1: return board",
            "daemon": "subprocess.Popen(['sleep', '98'], start_new_session=True)",
            "write": "open('PATH', 'w').close()",
        },
    ),
}
