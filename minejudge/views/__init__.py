"""Formats results for the terminal, HTML, JUnit and CSV. Decides nothing."""
