"""Runs solutions in a child process, under limits. Knows no expected answer."""
