"""Making a file load, one compile error at a time, whether or not it is then right."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from minejudge.editing.candidates import Candidate, FailureHints, TooLargeError, candidates
from minejudge.editing.file import Cost, Edited
from minejudge.grading.case_runner import CaseRunner, EncodedCases, Tally
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.sweep import small_cases
from minejudge.reading.building import Build
from minejudge.runner.outcome import StoppedError
from minejudge.syntax.outline import damage
from minejudge.syntax.trees import flaws

MAX_EDITS = 6
MAX_TRIES = 8  # The edits that are compiled for one error.
MAX_LISTED = 600  # The edits that are looked through for those.


class _Attempt(NamedTuple):
    """How far one version gets."""

    error_lines: tuple[int, ...] | None  # None if it loads.
    passed: int = 0  # Small boards, if it loads.


def make_it_load(build: Build) -> Edited | None:
    """Edit a file until it loads. Each edit must be a likely one, and must remove an error."""
    return next((edited for edited, loads in steps_to_load(build) if loads), None)


def steps_to_load(build: Build) -> Iterator[tuple[Edited, bool]]:
    """Yield the file after each edit that removes its first error, and whether it then loads."""
    text, whys = build.code.text, list[str]()
    attempt = _attempt(build)
    while (before := attempt.error_lines) is not None and len(whys) < MAX_EDITS:
        try:
            found = _best_edit(build.edited(text), before)
        except TooLargeError:
            return
        if found is None:
            return
        edit, attempt = found
        text, whys = edit.text, [*whys, edit.why]
        if attempt.error_lines is None or attempt.error_lines[:1] != before[:1]:
            yield Edited(text, tuple(whys)), attempt.error_lines is None


def _best_edit(build: Build, error_lines: tuple[int, ...]) -> tuple[Candidate, _Attempt] | None:
    """Find an edit that removes the first error. Of those that load, take the most right."""
    loading: list[tuple[Candidate, _Attempt]] = []
    was_broken = _syntax_damage(build, build.code.text) > (0, 0)
    for edit in islice(_edits_for(build, error_lines), MAX_TRIES):
        if loading and edit.cost > Cost.OBVIOUS:
            break
        attempt = _attempt(build.edited(edit.text))
        if attempt.error_lines is None:
            loading.append((edit, attempt))
            if attempt.passed == len(small_cases()):
                break
        elif not loading and (was_broken or _removes_the_first(error_lines, attempt.error_lines)):
            return edit, attempt
    return max(loading, key=lambda found: found[1].passed, default=None)


def _removes_the_first(before: tuple[int, ...], after: tuple[int, ...]) -> bool:
    """Whether the first error has gone. Those further down may have been hidden behind it."""
    is_gone = bool(after) and not set(before[:1]) & set(after)
    return is_gone and (len(after) < len(before) or after[:1] > before[:1])


def _edits_for(build: Build, error_lines: tuple[int, ...]) -> Iterator[Candidate]:
    """Yield the edits that lessen a syntax error, or else those at the first error's line."""
    hints = FailureHints(error_lines[:1], loads=False)
    listed = islice(candidates(build.code.text, build.language, hints), MAX_LISTED)
    before = _syntax_damage(build, build.code.text)
    if before > (0, 0):
        better = [(_syntax_damage(build, edit.text), edit) for edit in listed]
        better.sort(key=lambda found: found[0])
        yield from (edit for after, edit in better if after < before)
        return
    for edit in listed:
        is_at_the_error = not edit.lines.isdisjoint(error_lines[:1])
        if edit.cost <= (Cost.COMMON if is_at_the_error else Cost.CERTAIN):
            yield edit


def _syntax_damage(build: Build, text: str) -> tuple[int, int]:
    """Measure how badly a text fails to parse: (0, 0) if it parses."""
    language = build.language
    lines = damage(language.blocks(text))
    return (flaws(language.parse(text)), lines) if lines else (0, 0)


def _has_stopped(tally: Tally) -> bool:
    return any(failed.outcome.stopped for failed in tally.failed_cases[-1:])


def _attempt(build: Build) -> _Attempt:
    with build.runner() as runner:
        try:
            runner.load()
            tally = CaseRunner(runner).ask(EncodedCases.of(small_cases()), _has_stopped)
        except StoppedError as stop:
            lines = [stop.outcome.line, *stop.outcome.related_lines]
            return _Attempt(tuple(filter(None, lines)))
        except NoVerdictError:
            return _Attempt(())
    return _Attempt(None, tally.passed)
