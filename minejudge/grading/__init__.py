"""Verdicts, counterexamples and diagnoses."""
