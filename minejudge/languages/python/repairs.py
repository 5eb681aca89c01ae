"""What Python offers for finding a fault: edits, a worker that screens them, and pdb."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from minejudge.kata.cases import Case
from minejudge.languages.language import Candidate, Code, Repairs
from minejudge.languages.python.programs import worker, worker_command
from minejudge.results.model import Failure
from minejudge.runner.program import Program


class PythonRepairs(Repairs):
    def candidates(self, text: str) -> list[Candidate]:
        from minejudge.languages.python.repair.candidates import candidates

        return candidates(text)

    def screener(self, code: Code, cases: Sequence[Case]) -> Program:
        lines = [
            f"{row} {col} {'/'.join(board)} {'/'.join(expected)}"
            for _, (board, (row, col)), expected, *_ in cases
        ]
        program = worker("screening", code)
        return replace(program, settings={**program.settings, "boards": "\n".join(lines)})

    def debugger(self, code: Code, failure: Failure, scratch: Path) -> list[str]:
        orders = scratch / "orders.json"
        position = {"board": failure.board, "click": failure.click, "expected": failure.expected}
        solution = {"path": str(code.path), "source": code.text, "pick": code.pick}
        orders.write_text(json.dumps(solution | position), "utf-8")
        return [*worker_command("debugger"), str(orders)]
