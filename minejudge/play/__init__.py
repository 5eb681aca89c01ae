"""The Minesweeper game, at a prompt or full screen."""
