"""Which files are solutions, and how each becomes a program. One folder for each language."""
