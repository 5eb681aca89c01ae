"""What the search for a repair found."""

from minejudge.kata.english import listed
from minejudge.results.model import SolutionResult


def findings(result: SolutionResult) -> list[str]:
    if result.repair is None:
        return ["No small change was found that makes this pass."]
    return [f"A change to line {listed(list(map(str, result.repair.lines)))} makes this pass."]
