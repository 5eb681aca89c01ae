"""Two solutions, raced now in alternating pairs: whatever the machine does, it does to both."""

from collections.abc import Callable, Sequence
from statistics import median
from time import monotonic

from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Change, Comparison, Row
from minejudge.results.model import Params, SolutionResult
from minejudge.runner.runner import Runner
from minejudge.timing.compare import judged, summarise
from minejudge.timing.intervals import median_interval
from minejudge.timing.rounds import RoundError, Track, time_round

PROCESSES = 8
PAIRS = 6  # On each board, in each pair of processes.
SECONDS = 60.0  # Past this, no further pair of processes is started.
SMALLEST_CHANGE = 1.04


def race(
    old: Runner, new: Runner, tracks: Sequence[Track], progress: Callable[[float, float], None]
) -> Comparison:
    ratios: dict[str, list[float]] = {track.label: [] for track in tracks}
    errors: list[tuple[Runner, RoundError]] = []
    deadline = monotonic() + SECONDS
    for process in range(PROCESSES):
        for number, track in enumerate(tracks):
            progress(process + number / len(tracks), PROCESSES)
            if all(error.ran_out_of and error.track is not track for _, error in errors):
                ratios[track.label] += _pairs(old, new, track, errors)
        old.close()
        new.close()
        if monotonic() > deadline:
            break

    name, rows = new.solution.name, []
    if all(error.ran_out_of for _, error in errors):
        lost = {error.track.label: runner for runner, error in errors}
        for track in tracks:
            params, own = Params(name, track.family, track.size), ratios[track.label]
            if track.label in lost:
                change: Change = "added" if lost[track.label] is old else "removed"
                rows.append(Row(name, track.family, track.size, change))
            else:
                rows.append(judged(params, median(own), *median_interval(own), SMALLEST_CHANGE))
    summary = summarise(name, rows, _result(old, errors), _result(new, errors))
    warnings = tuple(
        f"{runner.solution.name}: {error.verdict.words} {error}" for runner, error in errors
    )
    return Comparison(old.solution.name, name, tuple(rows), (summary,), warnings)


def _pairs(
    old: Runner, new: Runner, track: Track, errors: list[tuple[Runner, RoundError]]
) -> list[float]:
    ratios = []
    for pair in range(PAIRS):
        seconds = {}
        for runner in (old, new) if pair % 2 else (new, old):
            try:
                seconds[runner] = time_round(runner, track, 0).seconds
            except RoundError as error:
                errors.append((runner, error))
                return []
        ratios.append(seconds[new] / seconds[old])
    return ratios


def _result(runner: Runner, errors: list[tuple[Runner, RoundError]]) -> SolutionResult:
    faults = [error.verdict for own, error in errors if own is runner and not error.ran_out_of]
    return SolutionResult(*runner.identity, faults[0] if faults else Verdict.AC)
