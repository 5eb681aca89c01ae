"""The part of a report that a history needs. The decoder passes over the bulk of it."""

from collections.abc import Callable

import msgspec

from minejudge.kata.verdict import Verdict
from minejudge.results.comparison import Comparison
from minejudge.results.grade import Grade
from minejudge.results.model import Benchmark, ExtraInfo, Machine, Params, Report, Stats
from minejudge.results.solution import SolutionFile, SolutionResult, Timing, Untimed


class _Solution(msgspec.Struct):
    name: str
    path: str
    source_hash: str
    verdict: Verdict
    language: str = "python"
    toolchain: str = ""
    graded: bool = True
    sources: dict[str, str] = {}
    data_files: dict[str, str] | None = None
    reworded_from: str = ""
    untimed: tuple[Untimed, ...] = ()
    left_out: tuple[str, ...] = ()

    def result(self) -> SolutionResult:
        file = SolutionFile(self.name, self.path, self.source_hash, self.language, self.toolchain)
        timing = Timing(
            self.sources,
            self.data_files,
            self.reworded_from,
            untimed=self.untimed,
            left_out=self.left_out,
        )
        return SolutionResult(file, Grade(self.verdict, graded=self.graded), timing=timing)


class _Benchmark(msgspec.Struct):
    params: Params
    stats: msgspec.Raw
    extra_info: msgspec.Raw

    def decoded(self) -> Benchmark:
        stats = msgspec.json.decode(self.stats, type=Stats)
        extra = msgspec.json.decode(self.extra_info, type=ExtraInfo)
        return Benchmark("", "", "", self.params, stats, extra)


class _Report(msgspec.Struct):
    format: int
    datetime: str
    machine_info: Machine
    solutions: list[_Solution]
    benchmarks: list[_Benchmark]
    students: list[msgspec.Raw] = []
    races: tuple[Comparison, ...] = ()
    timing_method: int = 1


_DECODER = msgspec.json.Decoder(_Report)


def skim(data: bytes, is_wanted: Callable[[str, str], bool]) -> Report:
    """Keep the wanted solutions, unless they are students'. Raises DecodeError."""
    stored = _DECODER.decode(data)
    kept = [
        one for one in stored.solutions if not stored.students and is_wanted(one.name, one.path)
    ]
    names = {one.name for one in kept}
    return Report(
        stored.format,
        stored.datetime,
        stored.machine_info,
        tuple(one.result() for one in kept),
        tuple(one.decoded() for one in stored.benchmarks if one.params.solution in names),
        races=stored.races,
        timing_method=stored.timing_method,
    )
