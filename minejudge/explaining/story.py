"""The story of a failure: what went wrong first on the board that is shown, and what led to it."""

from itertools import chain

from minejudge.explaining.looking_back import Lead, Past, Story, told
from minejudge.explaining.wrong_cells import CellTeller
from minejudge.kata.board import Grid
from minejudge.languages import syntax
from minejudge.recording.code_map import CodeMap
from minejudge.recording.following import BROKEN_LIMITS
from minejudge.recording.spinning import spin_in
from minejudge.recording.tape import Recording, Step
from minejudge.runner.outcome import Fault


def tell(recording: Recording, code: CodeMap, expected: Grid) -> Story | None:
    teller, outcome = _Teller(recording, code), recording.outcome
    if outcome.verdict in BROKEN_LIMITS:
        return teller.endless_loop()
    if outcome.fault is Fault.STACK:
        return teller.endless_recursion()
    if recording.is_cut:
        return None
    if outcome.fault or outcome.stopped:
        return teller.crash()
    if outcome.board is None:
        return teller.no_board()
    return CellTeller(recording, code, expected).first_wrong_cell(outcome.board)


class _Teller(Past):
    def endless_loop(self) -> Story | None:
        spin = spin_in(self.recording, self.code)
        if spin is None:
            return None
        head, last_round = spin.rounds[0], self.steps[spin.rounds[-3].number + 1 :]
        tested = set(self.code.names(spin.loop))
        leads = [Lead(head.line, "kept going round")]
        for step in last_round:
            if used := tested.intersection(self.code.names(self.code.statement(step))):
                leads.append(Lead(step.line, f"used {min(used)} in every round"))
        words = f"the loop on line {head.line} was still going after {len(spin.rounds):,} rounds"
        return told(words, head, leads)

    def endless_recursion(self) -> Story | None:
        seen = set()
        for step in self.steps:
            frame = step.frame
            call = frame.function, tuple(frame.arguments.items())
            if frame.caller and step.number == frame.caller.number + 1:
                if call in seen and self._is_within_itself(step):
                    words = f"line {frame.caller.line} called {frame.function} again with the "
                    words += "arguments of a call that was still under way"
                    tests = [*self.tests_before(frame.caller)]
                    leads = [Lead(frame.caller.line, "made that call")]
                    leads += [Lead(each.line, "let it through") for each in tests[::-1]]
                    return told(words, frame.caller, leads)
                seen.add(call)
        return None

    def _is_within_itself(self, step: Step) -> bool:
        own, outer = step.frame, step.frame.caller
        while outer and (outer.frame.function, outer.frame.arguments) != (
            own.function,
            own.arguments,
        ):
            outer = outer.frame.caller
        return outer is not None

    def crash(self) -> Story | None:
        line = self.recording.outcome.line or self.steps[-1].line
        step = next((each for each in reversed(self.steps) if each.line == line), None)
        if step is None:
            return None
        nearby = self.steps[max(0, step.number - 3) :]  # A helper that it called comes after it.
        cells = set(self.code.cells(step))
        tests = [
            each for each in nearby if self._is_a_test(each) and cells & {*self.code.cells(each)}
        ]
        leads = chain(
            [Lead(line, f"failed{self.with_values(step)}")],
            (Lead(each.line, f"let it through{self.with_values(each)}") for each in tests[::-1]),
            self.origins(step, self.data_in(step)),
        )
        return told(f"it failed on line {line}{self.with_values(step)}", step, leads)

    def _is_a_test(self, step: Step) -> bool:
        return any(
            node.type in syntax.BINARIES for node in self.code.head(self.code.statement(step))
        )

    def no_board(self) -> Story:
        last = next(each for each in reversed(self.steps) if each.frame.depth == 1)
        if self.code.statement(last).type == "return_statement":
            words = f"the `return` on line {last.line} did not give the board"
        else:
            words = f"the function ended after line {last.line} with no `return`"
        leads = [Lead(last.line, "was the last to run")]
        if function := syntax.function_of(self.code.statement(last)):
            leads.append(Lead(function.end_point.row + 1, "ends the function"))
        return told(words, last, leads)
