"""What every language's stub opens with."""

RULES = """\
Minesweeper: return the board as it stands after one click on board[row][col].

    M  hidden mine     E  hidden empty cell     X  the mine that was clicked
    B  revealed, no mine among its 8 neighbours     1-8  revealed, that many mines beside it

A click on M turns it into X. A click on E turns it into its digit or, with no mine beside it,
into B; and then every E beside it is revealed by the same rule.

    E E E                        B B B
    E E E   click = [0, 0]  ->   B 1 1
    E E M                        B 1 M
"""
