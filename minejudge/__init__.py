"""A local judge for the Minesweeper kata.

This package is private: the public surface is the command line, the case and report files and
`update_board`. docs/code.md is the map.
"""
