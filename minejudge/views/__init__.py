"""Shows results in the terminal, and as HTML, JUnit and CSV.

It chooses what to show and which command to suggest. Verdicts, marks and comparisons are
decided before they get here.
"""
