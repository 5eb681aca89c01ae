"""What a solution may use."""

from dataclasses import dataclass

from minejudge.kata.verdict import Verdict

MB = 2**20


@dataclass(frozen=True)
class Limits:
    seconds: float = 2.0  # For one call.
    memory_mb: int = 1024  # Resident, child processes included.
    output_mb: int = 16  # Printed by one call.
    load_seconds: float = 10.0

    def exceeded(self, verdict: Verdict) -> str:
        return {
            Verdict.TLE: f"ran past the time limit of {self.seconds:g} s",
            Verdict.MLE: f"used more than the memory limit of {self.memory_mb} MB",
            Verdict.OLE: f"printed more than the output limit of {self.output_mb} MB",
        }[verdict]
