"""What works on every system, Windows included."""

from contextlib import suppress

# Gives a worker the descriptor through which it can reset its own peak of resident memory.
PEAK_RESET_VARIABLE = "MINEJUDGE_PEAK_RESET"
# On a busy machine that does not report waiting, allow this many times the CPU time.
MAX_WAITED = 4


class Portable:
    can_fork = False
    grows_main_stack = False  # Whether a running process can raise its own stack's limit.
    tells_queueing = False  # Whether a worker can read how long it stood in the run queue.

    # For the judge.

    def stop(self, supervisor: int, worker: int | None) -> None:
        """End the supervisor and everything that it started."""
        import psutil

        for pid in [*self.descendants(supervisor), supervisor]:
            with suppress(psutil.Error):
                psutil.Process(pid).kill()

    def freeze(self, worker: int, frozen: bool) -> None:
        """Suspend or resume a worker, with whatever it left running."""

    def ask_for_its_stack(self, worker: int) -> None:
        """Send a worker a signal that does nothing unless it has chosen to listen."""

    def pin(self, worker: int, core: int | None) -> None:
        """Keep a worker to one core, whose number wraps round. None lets it use them all."""

    def descendants(self, pid: int) -> list[int]:
        import psutil

        with suppress(psutil.Error):
            return [child.pid for child in psutil.Process(pid).children(recursive=True)]
        return []

    def resident(self, pid: int) -> int:
        import psutil

        with suppress(psutil.Error):
            return int(psutil.Process(pid).memory_info().rss)
        return 0

    def resident_together(self, pids: list[int]) -> int:
        """Add up these processes' memory, counting shared pages once if possible. This is slow."""
        return sum(map(self.resident, pids))

    def thread_times(self, pid: int) -> dict[int, tuple[float, float]]:
        """Return for each thread the seconds that it has run, and that it has waited for a core."""
        import psutil

        with suppress(psutil.Error):
            ran = sum(psutil.Process(pid).cpu_times()[:2])
            return {pid: (ran, MAX_WAITED * ran if self.is_busy() else 0)}
        return {}

    def is_busy(self) -> bool:
        """Whether other programs want every core."""
        import psutil

        return bool(psutil.cpu_percent() > 90)

    def cpu_model(self) -> str:
        import platform

        return platform.processor() or platform.machine()

    def landlock_version(self) -> int:
        return 0

    # For the supervisor.

    def adopt_orphans(self) -> None:
        """Become the parent of any daemon that a descendant starts."""

    def confine(self, scratch: str, needs: list[str], secrets: list[str]) -> None:
        """Restrict this process as far as the system allows, or raise OSError."""

    def is_suspended(self, pid: int) -> bool:
        return False

    def kill_family(self, worker: int, has_ended: bool) -> None:
        """Kill the worker and all that it started, and wait for them."""
