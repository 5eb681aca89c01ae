"""The file that a new solution starts from."""

from minejudge.languages.rules_in_brief import RULES

_FUNCTION = """\
def update_board(board: list[list[str]], click: list[int]) -> list[list[str]]:
    raise NotImplementedError  # Replace this line.
"""
_CLASS = """\
class Solution:
    def updateBoard(self, board: list[list[str]], click: list[int]) -> list[list[str]]:
        raise NotImplementedError  # Replace this line.
"""


def stub(leetcode: bool) -> str:
    return f'"""{RULES}"""\n\n\n{_CLASS if leetcode else _FUNCTION}'
