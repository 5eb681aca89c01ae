"""One grade: load the file, run the stored cases, sweep, and have any failure explained."""

from dataclasses import replace

from minejudge.grading.exam import Exam
from minejudge.grading.examiner import Examiner, Tally, Turns, has_a_miss, is_too_costly
from minejudge.grading.patience import Patience
from minejudge.grading.sweeper import Swept
from minejudge.kata.board import Position
from minejudge.kata.english import plural
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Purpose
from minejudge.reading.source import Source
from minejudge.results.model import SolutionResult, Sweep
from minejudge.runner.outcome import Fault, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

WITHOUT_CHECKS = "Too slow with the checks on memory, so it was graded without them, as when timed."


def grade(source: Source, runner: Runner, exam: Exam, turns: Turns) -> SolutionResult:
    result = _grade(source, runner, exam, turns)
    if result.verdict is not Verdict.TLE or not source.language.has_slow_checks:
        return result
    with source.runner(exam.limits, Purpose.TIMING) as plain:
        failed = result.failure
        if failed and plain.call(Position(failed.board, failed.click)).board != failed.expected:
            return result
        return _grade(source, plain, exam, turns).noting(WITHOUT_CHECKS)


def _grade(source: Source, runner: Runner, exam: Exam, turns: Turns) -> SolutionResult:
    total = len(exam.deciding.requests)
    try:
        loaded = runner.load()
    except StoppedError as stop:
        return unloadable(source, stop, exam)

    examiner = Examiner(runner, turns, Patience(source, runner))
    seconds = max(exam.stored_seconds, 10 * exam.limits.seconds)
    stored = examiner.ask(exam.deciding, seconds, until=is_too_costly)
    result = replace(
        source.result(),
        passed=stored.passed,
        total=total,
        notes=loaded.notes,
        left_out=loaded.left_out,
        caveat=loaded.caveat,
    )
    if stored.run < total and exam.runs_every_case:
        more = examiner.passed_among_the_rest(exam.deciding, stored)
        result = replace(result, passed=stored.passed + more)
    elif stored.run < total:
        result = replace(result, not_run=total - stored.run)
    if stored.run < total and not stored.misses:
        message = f"too slow overall: {stored.run} of {total} cases took all of {seconds:g} s"
        return replace(result, verdict=Verdict.TLE, message=message)

    swept = _sweep(examiner, exam, stored)
    if swept and exam.sweeper:
        result = replace(result, sweep=Sweep(swept.run, exam.sweeper.total))
    misses = stored.misses + (swept.misses if swept else [])
    if misses and isinstance(loaded.refusal, StoppedError):
        return unloadable(source, loaded.refusal, exam)
    if misses and loaded.refusal:
        raise loaded.refusal
    if misses:
        from minejudge.explaining.explain import Findings, explain

        cleared_cells = swept.cleared_cells if swept else 0
        findings = Findings(misses, exam.sweeper is not None, cleared_cells)
        return explain(result, source, runner, loaded, findings)
    return result.noting(
        _sweep_note(result.sweep, exam),
        _one_off_note(runner),
        _depth_note(source, runner, exam),
        _extended_note(runner, exam),
    )


def grade_alone(source: Source, exam: Exam) -> SolutionResult:
    turns = Turns(1)
    with turns.shared(), source.runner(exam.limits) as runner:
        return grade(source, runner, exam, turns)


def is_accepted(source: Source, exam: Exam) -> bool:
    """Whether it passes every stored case and the whole sweep. It ends at the first miss."""
    assert exam.sweeper
    with source.runner(exam.limits) as runner:
        examiner = Examiner(runner)
        stored = examiner.ask(exam.deciding, exam.stored_seconds, until=has_a_miss)
        if stored.passed < len(exam.deciding.requests) or runner.load().caveat:
            return False
        examiner = Examiner(runner, batched=True)
        swept = examiner.ask(exam.sweeper.questions, exam.sweep_seconds, until=has_a_miss)
        return swept.passed == exam.sweeper.total


def unloadable(source: Source, stop: StoppedError, exam: Exam) -> SolutionResult:
    return replace(source.refusal(stop), total=len(exam.deciding.requests))


def _sweep(examiner: Examiner, exam: Exam, stored: Tally) -> Swept | None:
    if exam.sweeper is None:
        return None
    wrong = [miss.cells for miss in stored.misses if miss.is_wrong and not miss.case.extended]
    if wrong:
        return exam.sweeper.smallest_first(examiner, exam.sweep_seconds, min(wrong))
    if stored.run < len(exam.deciding.requests):
        return None
    return exam.sweeper.sweep(examiner, exam.sweep_seconds)


def _sweep_note(sweep: Sweep | None, exam: Exam) -> str | None:
    if sweep is None or sweep.is_complete:
        return None
    share = f"{sweep.run:,} of {sweep.total:,} generated boards"
    return f"Too slow for the whole sweep: {share} in {exam.sweep_seconds:g} s."


def _one_off_note(runner: Runner) -> str | None:
    if not runner.loader.warm_up_calls:
        return None
    return "A call was slow the first time only, as with a JIT, so that was counted as loading."


def _depth_note(source: Source, runner: Runner, exam: Exam) -> str | None:
    """Run the largest openings again, with no more stack than the language gives by default."""
    if Mode.SHALLOW not in source.language.modes:
        return None
    for case in exam.largest_openings:
        if runner.call(case.position, Mode.SHALLOW).fault is Fault.STACK:
            owner = source.language.title
            return f"Would overflow {owner}'s default recursion limit; fine on LeetCode."
    return None


def _extended_note(runner: Runner, exam: Exam) -> str | None:
    examiner = Examiner(runner)
    total = len(exam.advisory.requests)
    tally = examiner.ask(exam.advisory, exam.extended_seconds, until=is_too_costly)
    if tally.passed == total:
        return None
    why = f'; fails "{tally.misses[0].case.name}"' if tally.misses else " in the time allowed"
    return f"Passes {tally.passed} of {plural(total, 'extended case')}{why}. See --strict."
