"""What went wrong first in a call that gave no board: it never ended, crashed or returned none."""

from itertools import chain

from minejudge.explaining.recording.code_map import length_of, look_up
from minejudge.explaining.recording.recorder import busy_loop_in
from minejudge.explaining.recording.tape import Step
from minejudge.explaining.step_history import FirstFault, StepHistory
from minejudge.kata.board import area, shape
from minejudge.kata.english import plural
from minejudge.kata.mistakes import MistakeKind
from minejudge.results.solution import Clue
from minejudge.runner.outcome import Fault
from minejudge.syntax import grammar

_TESTS = grammar.BRANCHES | grammar.LOOPS | {"return_statement"}  # A caller may test a result.


class NoAnswer(StepHistory):
    def endless_loop(self) -> FirstFault | None:
        loop = busy_loop_in(self.recording, self.code)
        if loop is None:
            return None
        head, tested = loop.rounds[0], self.data_in(loop.rounds[-1])
        why, kind = self._why_it_goes_on(loop.rounds, tested)
        clues = [Clue(head.line, f"was still looping after {len(loop.rounds):,} rounds{why}")]
        for step in self.steps[loop.rounds[-3].number + 1 :]:
            if used := set(tested).intersection(self.code.names(self.code.statement(step))):
                clues.append(Clue(step.line, f"uses `{min(used)}`, which the loop tests"))
        return FirstFault.at(head, clues, kind)

    def _why_it_goes_on(
        self, rounds: list[Step], tested: list[str]
    ) -> tuple[str, MistakeKind | None]:
        """Find a list in the loop's condition that only grows, or a variable that is constant."""
        for name in tested:
            texts = [look_up(name, step.values) for step in rounds[1:]]
            if length_of(texts[-1]) is None:
                if len(tested) == 1 and len(set(texts)) == 1:
                    return f": `{name}` never changes", MistakeKind.LOOP_NEVER_ENDS
            elif not self.ever_shrinks(name, rounds[0]):
                return f": `{name}` never gets shorter", MistakeKind.QUEUE_NEVER_SHRINKS
            elif not self.recording.has_stalled and any(step.writes for step in self.steps):
                return f", for {plural(area(self.board), 'cell')}", MistakeKind.OPEN_CELLS_REVISITED
        return "", None

    def endless_recursion(self) -> FirstFault | None:
        """Find the outermost open call that has the arguments of one round it.

        The innermost does not count, as it may be about to return.
        """
        frames, seen = [self.steps[-1].frame], set()
        while caller := frames[-1].caller:
            frames.append(caller.frame)
        for frame in reversed(frames[1:]):
            call, signature = frame.caller, (frame.function, *frame.arguments.items())
            if call and signature in seen:
                did = f"called {frame.function} with the arguments of a call that had not returned"
                tests = reversed(list(self.tests_before(call)))
                clues = [
                    Clue(call.line, did),
                    *(Clue(t.line, "did not stop that call") for t in tests),
                ]
                could_flood = area(self.board) > 1 or any(other.writes for other in self.steps)
                is_in_a_flood = could_flood and self.code.cells(call)
                return FirstFault.at(
                    call, clues, MistakeKind.ENDLESS_RECURSION if is_in_a_flood else None
                )
            seen.add(signature)
        return None

    def crash(self) -> FirstFault | None:
        line = self.recording.outcome.line or self.steps[-1].line
        step = next((earlier for earlier in reversed(self.steps) if earlier.line == line), None)
        if step is None:
            return None
        off_the_board, kind = self._last_index_off_the_board()
        failed = Clue(line, f"failed here{self.with_values(step)}")
        nearby = self.steps[max(0, step.number - 3) :]  # A helper that it called comes after it.
        cells = set(self.code.cells(step))
        tests = (
            Clue(test.line, f"did not prevent that{self.with_values(test)}")
            for test in reversed(nearby)
            if self.code.is_a(test, _TESTS) and cells.intersection(self.code.cells(test))
        )
        origins = self.origins(step, self.data_in(step))
        return FirstFault.at(step, chain([off_the_board or failed, failed], tests, origins), kind)

    def _last_index_off_the_board(self) -> tuple[Clue | None, MistakeKind | None]:
        """Name an index that was off the board, if using it was the last thing that happened."""
        outcome, accesses = self.recording.outcome, self.recording.accesses
        last = accesses[-1] if accesses else None
        if last is None or (last.time < len(self.steps) - 1 and last.step.line != outcome.line):
            return None, None
        indices, wraps = (last.row, last.col or 0), self.code.wraps_negative_indices
        for axis, index, size in zip(("row", "column"), indices, shape(self.board), strict=True):
            clue = Clue(
                self.line_of(last), f"used {axis} {index} of a board with {plural(size, axis)}"
            )
            if index >= size:
                return clue, MistakeKind.INDEX_PAST_END
            if wraps and index < -size:
                return clue, MistakeKind.NEGATIVE_INDEX_WRAPS
            # In JavaScript, a column below zero only gives `undefined`.
            if not wraps and index < 0 and (axis == "row" or outcome.fault is Fault.INDEX):
                return clue, MistakeKind.INDEX_BELOW_ZERO
        return None, None

    def no_board(self) -> FirstFault:
        last = self.last_step
        statement = self.code.statement(last)
        is_a_return = statement.type == "return_statement"
        did = (
            "returned, but not the board" if is_a_return else "ran last, with no `return` after it"
        )
        clues = [Clue(last.line, did)]
        if function := grammar.function_of(statement):
            clues.append(Clue(function.end_point.row + 1, "ends the function"))
        gives_a_value = is_a_return and grammar.parts(statement)
        return FirstFault.at(last, clues, None if gives_a_value else MistakeKind.NO_RETURN)
