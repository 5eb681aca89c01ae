"""Runs programs in a sandbox, under limits. Knows no language and no expected answer."""
