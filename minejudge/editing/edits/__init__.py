"""The kinds of edit. Each is a function that takes a file and yields edits to it.

`cpp`, `java`, `javascript` and `python` hold those for one language, with its `Dialect`. The
other modules serve every language.
"""
