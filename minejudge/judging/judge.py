"""One solution, from its file to its result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from minejudge.grading.failures import GradedRun
from minejudge.grading.grade import grade
from minejudge.grading.long_runs import Progress, no_progress
from minejudge.grading.plan import GradingPlan
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import Limits
from minejudge.runner.runner import Runner

LONGEST_BUILT_AHEAD = 20_000  # Characters. Adding probes to more would hold up a right solution.


@contextmanager
def opened(source: Source, limits: Limits, cores: int) -> Iterator[tuple[Build, Runner]]:
    """Make a solution's build and its runner. Spare cores start on the build with probes."""
    with Build(source, limits) as build, build.runner() as runner:
        if 0 < 2 * source.language.cores_to_build <= cores:
            _start_adding_probes(build)
        yield build, runner


def _start_adding_probes(build: Build) -> None:
    if build.language.cores_to_build and 0 < len(build.code.text) <= LONGEST_BUILT_AHEAD:
        build.start_adding_probes()


def judge(build: Build, runner: Runner, plan: GradingPlan, progress: Progress) -> SolutionResult:
    """Grade a solution, and explain its failure if it has one."""

    def announce(result: SolutionResult) -> None:
        _start_adding_probes(build)
        plan.announce(result)

    run = grade(build, runner, replace(plan, announce=announce), progress)
    return explained(run, build, runner, plan)


def judge_alone(
    source: Source, plan: GradingPlan, progress: Progress = no_progress
) -> SolutionResult:
    with plan.slots.shared(), opened(source, plan.limits, plan.slots.jobs) as (build, runner):
        return judge(build, runner, plan, progress)


def explained(run: GradedRun, build: Build, runner: Runner, plan: GradingPlan) -> SolutionResult:
    if run.grade.is_accepted:
        return SolutionResult(build.source.file(), run.grade)
    from minejudge.explaining.explain import explain  # Slow to import, and only a failure needs it.

    return SolutionResult(build.source.file(), run.grade, explain(run, build, runner, plan))
