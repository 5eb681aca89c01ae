"""The story of a failure: what went wrong first on the board that is shown, and what led to it."""

from itertools import chain, islice

from minejudge.explaining.recording.code_map import CodeMap, length_of, look_up, parsed
from minejudge.explaining.recording.recorder import BROKEN_LIMITS, busy_loop_in
from minejudge.explaining.recording.tape import Recording, Step, Write
from minejudge.explaining.step_history import (
    FailureKind,
    Lead,
    Leads,
    StepHistory,
    Story,
    make_story,
)
from minejudge.kata.board import FACES, Cell, Grid, differences, neighbours
from minejudge.runner.outcome import Fault
from minejudge.syntax import grammar
from minejudge.syntax.trees import ancestors, text_of, walk


def tell(recording: Recording, code: CodeMap, expected: Grid) -> Story | None:
    """Find the story of a failing call, or return None if the recording does not show one."""
    stories, outcome = _NoAnswerStories(recording, code), recording.outcome
    if outcome.verdict in BROKEN_LIMITS:
        return stories.endless_loop()
    if outcome.fault is Fault.STACK:
        return stories.endless_recursion()
    if recording.is_cut:
        return None
    if outcome.fault or outcome.stopped:
        return stories.crash()
    if outcome.board is None:
        return stories.no_board()
    return _WrongCellStories(recording, code, expected).first_wrong_cell(outcome.board)


class _NoAnswerStories(StepHistory):
    """Tells the story of a call that returned no board."""

    def endless_loop(self) -> Story | None:
        loop_run = busy_loop_in(self.recording, self.code)
        if loop_run is None:
            return None
        head, last_round = loop_run.rounds[0], self.steps[loop_run.rounds[-3].number + 1 :]
        tested = set(self.data_in(loop_run.rounds[-1]))
        leads = [Lead(head.line, self._why_it_goes_on(loop_run.rounds, tested))]
        for step in last_round:
            if used := tested.intersection(self.code.names(self.code.statement(step))):
                leads.append(Lead(step.line, f"uses `{min(used)}`, which the loop tests"))
        words = (
            f"the loop on line {head.line} was still going after {len(loop_run.rounds):,} rounds"
        )
        return make_story(words, head, leads)

    def _why_it_goes_on(self, rounds: list[Step], tested: set[str]) -> str:
        """Name a list in the loop's condition that only grows, or a variable that is constant."""
        for name in sorted(tested):
            texts = [look_up(name, step.values) for step in rounds[1:]]
            lengths = [length for length in map(length_of, texts) if length is not None]
            if len(lengths) == len(texts) and lengths == sorted(lengths):
                return f"keeps looping: `{name}` never gets shorter"
            if not lengths and len(set(texts)) == 1 and len(tested) == 1:
                return f"keeps looping: `{name}` never changes"
        return "keeps looping"

    def endless_recursion(self) -> Story | None:
        seen = set()
        for step in self.steps:
            frame = step.frame
            call = frame.function, tuple(frame.arguments.items())
            if frame.caller and step.number == frame.caller.number + 1:
                if call in seen and self._is_within_itself(step):
                    words = f"line {frame.caller.line} called {frame.function} again with the "
                    words += "arguments of a call that had not returned yet"
                    tests = [*self.tests_before(frame.caller)]
                    leads = [Lead(frame.caller.line, "made that call")]
                    leads += [
                        Lead(earlier.line, "did not stop that call") for earlier in tests[::-1]
                    ]
                    return make_story(words, frame.caller, leads)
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
        step = next((earlier for earlier in reversed(self.steps) if earlier.line == line), None)
        if step is None:
            return None
        nearby = self.steps[max(0, step.number - 3) :]  # A helper that it called comes after it.
        cells = set(self.code.cells(step))
        tests = [
            earlier
            for earlier in nearby
            if self._is_a_test(earlier) and cells & {*self.code.cells(earlier)}
        ]
        leads = chain(
            [Lead(line, f"failed{self.with_values(step)}")],
            (
                Lead(earlier.line, f"did not prevent that{self.with_values(earlier)}")
                for earlier in tests[::-1]
            ),
            self.origins(step, self.data_in(step)),
        )
        return make_story(f"it failed on line {line}{self.with_values(step)}", step, leads)

    def _is_a_test(self, step: Step) -> bool:
        """Whether a step is an `if`, a loop, or a `return` whose value its caller may test."""
        return self.code.is_a(step, grammar.BRANCHES | grammar.LOOPS | {"return_statement"})

    def no_board(self) -> Story:
        last = next(step for step in reversed(self.steps) if step.frame.depth == 1)
        statement = self.code.statement(last)
        is_a_return = statement.type == "return_statement"
        if is_a_return:
            words = f"the `return` on line {last.line} did not give the board"
        else:
            words = f"the function ended after line {last.line} with no `return`"
        leads = [Lead(last.line, "was the last to run")]
        if function := grammar.function_of(self.code.statement(last)):
            leads.append(Lead(function.end_point.row + 1, "ends the function"))
        gives_a_value = is_a_return and grammar.parts(statement)
        return make_story(
            words, last, leads, FailureKind.OTHER if gives_a_value else FailureKind.NO_RETURN
        )


class _WrongCellStories(StepHistory):
    """Tells the story of the first wrong cell in an answer."""

    def __init__(self, recording: Recording, code: CodeMap, expected: Grid) -> None:
        super().__init__(recording, code)
        self._expected = expected
        self._board = recording.position.board

    def first_wrong_cell(self, actual: Grid) -> Story | None:
        wrong = {*differences(self._expected, actual), *self.recording.outcome.mistyped}
        last_writes = {
            other_write.cell: (step, other_write)
            for step in self.steps
            for other_write in step.writes
        }
        written = [last_writes[cell] for cell in sorted(wrong) if cell in last_writes]
        if written:
            return self._wrong_write(*min(written, key=lambda pair: pair[0].number))
        for cell in sorted(wrong):
            beside = [
                last_writes[neighbour]
                for neighbour in neighbours(self._board, cell)
                if neighbour in last_writes
            ]
            blanks = [step for step, write in beside if write.text == "B"]
            if cell == self.recording.position.click or blanks:
                return self._never_written(cell, min(blanks, key=lambda s: s.number, default=None))
        return None

    def _wrong_write(self, step: Step, write: Write) -> Story:
        (r, c), values = write.cell, self.with_values(step, with_indices=False)
        right, test = self._expected[r][c], next(self.tests_before(step), None)
        values = values or (self.with_values(test, with_indices=False) if test else "")
        words = f"line {step.line} wrote {write.spelt} at {[r, c]}{values}"
        own = [Lead(step.line, f"wrote {write.spelt} at {[r, c]}")]
        for earlier, first in self.recording.writes_to(write.cell)[:-1]:
            if first.text == right and first.is_a_symbol:
                words = f"line {step.line} wrote {write.spelt} over the {right!r} at {[r, c]}"
                leads = [*own, Lead(earlier.line, f"had written {right!r} there")]
                failure_kind = (
                    FailureKind.OVERWRITTEN if write.text == "B" else FailureKind.COUNTED_RIGHT
                )
                return make_story(words, step, [*leads, *self.test_that_chose(step)], failure_kind)
        if right not in FACES or right == self._board[r][c]:
            return make_story(words, step, chain(own, self._how_it_got_there(step, write.cell)))
        counts = {
            n: (s, text)
            for s in filter(None, (test, step))
            for n, text in self.numbers(s, False).items()
        }
        origins = [lead for name, (at, _) in counts.items() for lead in self.origins(at, [name])]
        truths = (str(FACES.index(right)), repr(right))
        if any(text in truths for _, text in counts.values()):
            leads = [*own, *self.test_that_chose(step), *origins]
            return make_story(words, step, leads, FailureKind.COUNTED_RIGHT)
        found = chain(own, self._miscount(step, write), origins, self.test_that_chose(step))
        return make_story(words, step, found, FailureKind.MISCOUNTED)

    def _how_it_got_there(self, step: Step, cell: Cell) -> Leads:
        """Yield the lines that led the flood to a cell that it should have left alone."""
        earlier = [(s, w) for s in self.steps[: step.number] for w in s.writes]
        for writer, write in earlier[-1:]:
            if write.text.isdigit():
                handing = self.about(cell, self.steps[writer.number : step.number])
                yield Lead(writer.line, f"wrote {write.spelt} at {list(write.cell)}, but went on")
                yield from (
                    lead for other_step in handing[:1] for lead in self.test_that_chose(other_step)
                )
        at: Step | None = step
        while at:
            yield from self.origin_of_the_cell(at)
            at = at.frame.caller
        yield from self.test_that_chose(step)

    def _miscount(self, step: Step, write: Write) -> Leads:
        """Yield the lines that may have made a cell's count of mines wrong."""
        writers = [earlier.number for earlier in self.steps[: step.number] if earlier.writes]
        counting = self.steps[max(writers, default=-1) + 1 : step.number]
        yield from self._odd_changes_of_the_count(step, counting)
        beside = neighbours(self._board, write.cell)
        mines = [(r, c) for r, c in beside if self._board[r][c] == "M"]
        tests = [
            earlier for earlier in counting if self.code.mentions(self.code.statement(earlier), "M")
        ]
        looked_at = [cell for earlier in tests for cell in self.code.cells(earlier)]
        if len(write.text) == 1 and write.text in FACES[len(mines) + 1 :]:
            if any(looked_at.count(mine) > 1 for mine in mines):
                yield from self.choice_of_neighbours(counting)
            yield from self._setters_of_the_count(step, counting)
            return
        for mine in mines:
            about = self.about(mine, counting)
            if not about:
                yield from self.choice_of_neighbours(counting)
            elif not self._was_counted(about[-1]):
                yield from self._last_to_have(f"the mine at {list(mine)}", about)
        yield from self._setters_of_the_count(step, counting)

    def _odd_changes_of_the_count(self, writer: Step, counting: list[Step]) -> Leads:
        """Yield the lines that start a count at 1 or lower it. A count starts at 0 and only
        rises.
        """
        readers = [earlier for earlier in counting if self.code.is_a(earlier, grammar.JUMPS)]
        readers += [writer, *islice(self.tests_before(writer), 1)]
        names = {name for earlier in readers for name in self.numbers(earlier, with_indices=False)}
        has_looked = False
        for step in counting:
            statement = self.code.statement(step)
            has_looked |= self.code.mentions(statement, "M")
            later = (
                earlier for earlier in self.steps[step.number + 1 :] if earlier.frame is step.frame
            )
            for name in names & self.code.assigned(statement):
                old, new = (parsed(look_up(name, s.values)) for s in (step, next(later, step)))
                if type(new) is int and type(old) is int and new < old and has_looked:
                    yield Lead(step.line, f"lowered {name} from {old} to {new}")
                elif new == 1 and not has_looked and len(self.code.names(statement)) == 1:
                    yield Lead(step.line, f"started {name} at 1")

    def _was_counted(self, test: Step) -> bool:
        statement, following = self.code.statement(test), self.steps[test.number + 1]
        inner = self.code.statement(following)
        is_inside = inner in walk(*grammar.bodies(statement)[:1])
        return is_inside and inner.type not in grammar.JUMPS and self.code.mentions(statement, "M")

    def _setters_of_the_count(self, step: Step, counting: list[Step]) -> Leads:
        for earlier in reversed(counting):
            statement = self.code.statement(earlier)
            if self.code.mentions(statement, "M") and self._was_counted(earlier):
                yield Lead(self.steps[earlier.number + 1].line, "ran when a mine was found")
        for at in filter(None, (step, next(self.tests_before(step), None))):
            yield from self.origins(at, list(self.numbers(at, with_indices=False)))

    def _last_to_have(self, what: str, about: list[Step]) -> Leads:
        last = about[-1]
        yield Lead(last.line, f"was the last to look at {what}{self.with_values(last)}")
        for step in about[-2:-1]:
            if step.frame is not last.frame:
                yield Lead(step.line, f"passed on {what}")
        yield from self.origins(last, list(self.numbers(last, with_indices=False)))

    def _never_written(self, cell: Cell, blank: Step | None) -> Story:
        words = f"cell {list(cell)} was never written"
        last = next(earlier for earlier in reversed(self.steps) if earlier.frame.depth == 1)
        for step in self.steps:
            if cell in (write.cell for write in step.stray):
                words = f"line {step.line} wrote {list(cell)}, but on a board that was not returned"
                leads = [Lead(step.line, "wrote to that other board")]
                if step.frame.copies_the_board and (
                    home := grammar.function_of(self.code.statement(step))
                ):
                    leads.append(Lead(home.start_point.row + 1, "took a copy of the board"))
                leads.append(Lead(last.line, "returned the board without it"))
                failure_kind = (
                    FailureKind.WRITTEN_TO_A_COPY
                    if step.frame.copies_the_board
                    else FailureKind.WRITTEN_TO_ANOTHER
                )
                return make_story(words, step, leads, failure_kind)
        later = self.steps[blank.number + 1 :] if blank else self.steps
        if blank:
            words += f", though line {blank.line} wrote 'B' beside it"
        story = make_story(words, blank or last, self._why_not_reached(cell, later, blank))
        line = story.leads[0].line if story.leads else None
        return story._replace(line=line, related_line=blank.line if blank else None)

    def _why_not_reached(self, cell: Cell, later: list[Step], blank: Step | None) -> Leads:
        flooding = [earlier for earlier in later if not self._is_counting(earlier)]
        yield from self.breaks(flooding)
        if about := self.about(cell, flooding):
            yield from islice(self._last_to_have(str(list(cell)), about), 2)
        else:
            yield from islice(self.choice_of_neighbours(flooding), 2)
        yield from self._never_ran(cell)
        if blank:  # The neighbours may have been gathered before the cell was written.
            yield from self.choice_of_neighbours(self.steps[: blank.number])
        for step in reversed(later):
            if self.code.is_a(step, grammar.BRANCHES | grammar.WHILES):
                yield Lead(step.line, f"was the last test to run{self.with_values(step)}")
                break

    def _is_counting(self, step: Step) -> bool:
        """Whether a step looks for mines, or belongs to a line or a `for` loop that does."""
        for earlier in filter(None, (step, step.frame.caller)):
            statement = self.code.statement(earlier)
            loops = [
                n for n in self.code.loops_round(statement)[:1] if n.type not in grammar.WHILES
            ]
            texts = [n for n in walk(*loops) if n.type in grammar.TEXTS]
            symbols = {text_of(text)[1:-1] for text in texts}
            if self.code.mentions(statement, "M") or ("M" in symbols and "B" not in symbols):
                return True
        return False

    def _never_ran(self, cell: Cell) -> Leads:
        """Yield the tests that skipped a line which could have written this cell, or reached it."""
        right = self._expected[cell[0]][cell[1]]
        is_the_click = cell == self.recording.position.click
        ran = {self.code.statement(step): step for step in self.steps}
        for statement in (node for node in self.code.statements if node not in ran):
            is_a_write = any(n.type in grammar.ASSIGNMENTS for n in self.code.head(statement))
            goes_on = self.code.pairs_in(statement) and not is_a_write and not is_the_click
            if self.code.mentions(statement, right) or goes_on:
                tests = [ran[ancestor] for ancestor in ancestors(statement) if ancestor in ran]
                for test in tests[:1]:
                    line = statement.start_point.row + 1
                    yield Lead(test.line, f"kept line {line} from running{self.with_values(test)}")
