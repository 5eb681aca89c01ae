"""A local judge for the Minesweeper kata.

The public surface is the command line, the case and report files, `update_board`, the pytest
plug-in and `minejudge.testing`. The rest is private. docs/code.md is the map.
"""
