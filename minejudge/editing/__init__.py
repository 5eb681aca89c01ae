"""Edited versions of a solution, and trying many of them quickly. Hints and repairs use both."""
