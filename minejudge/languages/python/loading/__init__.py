"""Turns a solution file, as its author keeps it, into a function. Runs in the worker."""
