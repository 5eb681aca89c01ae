"""`explain`: a grade, and then a whole repair or else a first step."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec

from minejudge.editing.file import Edited
from minejudge.files import cache
from minejudge.grading.long_runs import Progress
from minejudge.grading.plan import GradingPlan
from minejudge.judging.judge import judge, opened
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.repairing.diff import as_repair
from minejudge.repairing.loading import steps_to_load
from minejudge.repairing.search import Search
from minejudge.results.solution import FirstStep, Repairs, SearchSummary, SolutionResult
from minejudge.results.store import to_json


def grade_and_repair(
    source: Source, plan: GradingPlan, progress: Progress, may_reuse: bool = False
) -> SolutionResult:
    """With `may_reuse`, the last search stands if nothing that it depends on has changed."""
    progress(0, 1)
    with plan.slots.shared(), opened(source, plan.limits, plan.slots.jobs) as (build, runner):
        graded = judge(build, runner, plan, progress)
        runner.close()
        if graded.is_accepted or source.problem:
            return graded
        name = _name_in_the_cache(source, graded, plan)
        if may_reuse and not source.helpers and (stored := cache.load(name)):
            with suppress(ValueError, msgspec.ValidationError):
                return replace(graded, repairs=msgspec.convert(json.loads(stored), Repairs))
        repairs = _repairs(build, graded, plan, progress)
        cache.store(name, to_json(repairs).encode())
        return replace(graded, repairs=repairs)


def _name_in_the_cache(source: Source, graded: SolutionResult, plan: GradingPlan) -> str:
    limits = plan.limits.seconds, plan.limits.memory_mb, plan.total_seconds
    boards = plan.cases, plan.strict, plan.size, plan.sweeper and plan.sweeper.total
    failure = graded.file, graded.verdict, graded.grade.message
    return f"search-{cache.key(source.text, repr((failure, limits, boards)), cache.this_judge())}"


def _repairs(
    build: Build, graded: SolutionResult, plan: GradingPlan, progress: Progress
) -> Repairs:
    steps = list(steps_to_load(build)) if graded.verdict is Verdict.CE else []
    if steps and steps[-1][1]:
        return _once_it_loads(build, steps[-1][0], plan, progress)
    search = Search(build, plan, graded)
    summary, found = search.run(progress)
    if found:
        return _repaired(build, summary, found.text, found.whys)
    if graded.verdict is not Verdict.CE:
        return Repairs(summary, first_step=search.first_step())
    firsts = (FirstStep(as_repair(build, *edited), "the first error") for edited, _ in steps)
    return Repairs(summary, first_step=next(firsts, None))


def _once_it_loads(
    build: Build, loadable: Edited, plan: GradingPlan, progress: Progress
) -> Repairs:
    """Go on from a version that loads. If that cannot be repaired, it is the first step."""
    text, whys = loadable
    with build.edited(text) as version, version.runner() as runner:
        graded = judge(version, runner, plan, progress)
    if graded.is_accepted:
        return _repaired(
            build, SearchSummary(len(whys), has_tried_every_single_edit=False), text, whys
        )
    summary, found = Search(version, plan, graded).run(progress)
    if found:
        return _repaired(build, summary, found.text, whys + found.whys)
    return Repairs(
        summary, first_step=FirstStep(as_repair(build, text, whys), "every error in loading it")
    )


def _repaired(build: Build, summary: SearchSummary, text: str, whys: Sequence[str]) -> Repairs:
    repair = as_repair(build, text, whys)
    return Repairs(summary, repair, build.line(repair.lines[0]))
