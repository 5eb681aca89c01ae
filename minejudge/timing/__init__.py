"""Benchmarks, growth, comparison and traces. docs/timing.md gives the method."""
