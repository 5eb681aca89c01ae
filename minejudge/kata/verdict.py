"""The seven verdicts."""

from enum import StrEnum


class Verdict(StrEnum):
    """The verdicts, in order of precedence: if cases fail in different ways, the first one wins."""

    CE = "CE"
    WA = "WA"
    RE = "RE"
    MLE = "MLE"
    OLE = "OLE"
    TLE = "TLE"
    AC = "AC"

    @property
    def rank(self) -> int:
        return list(Verdict).index(self)

    @property
    def words(self) -> str:
        return {
            "CE": "Cannot be loaded",
            "WA": "Wrong answer",
            "RE": "Runtime error",
            "MLE": "Memory limit exceeded",
            "OLE": "Output limit exceeded",
            "TLE": "Time limit exceeded",
            "AC": "Accepted",
        }[self]
