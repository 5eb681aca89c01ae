"""Reports with made-up times."""

from helpers import Flat

from minejudge.kata.verdict import Verdict
from minejudge.results.model import Benchmark, ExtraInfo, Machine, Params, Report, Stats


def benchmark(seconds, *, size=100, machine=1.0, noise=0.02, board="board"):
    """Five processes of two rounds, on a machine that takes `machine` times as long as usual."""
    seconds *= machine
    process = tuple(number // 2 for number in range(10))
    data = tuple(seconds * (1 + noise) ** (0.5 * (number - 2)) for number in process)
    stats = Stats(*[seconds] * 10, 10, 1, "0;0", 1 / seconds, sum(data), data)
    calibration = ((0.008 * machine,) * 2,) * 10
    extra = ExtraInfo(board, size**2, min(data), max(data), calibration, process)
    return Benchmark("it", "it", f"empty-{size}", Params("it", "empty", size), stats, extra)


def report(*benchmarks, verdict=Verdict.AC, source_hash=None, **fields):
    """Unless told otherwise, other times come from other code."""
    source_hash = source_hash or str(hash(tuple(timed.stats.data for timed in benchmarks)))
    result = Flat.made("it", "it.py", source_hash, verdict, **fields)
    machine = Machine("cpu", 2, "Linux", "x86_64", "CPython", "3.11.7")
    return Report(1, "2026-01-01T00:00:00+00:00", machine, (result,), benchmarks)
