"""What works on every system, Windows included."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress

STACK_BYTES = 255 * 2**20  # Windows refuses 256 MiB.


class Portable:
    # In the judge.

    def stop(self, child: int, worker: int | None) -> None:
        """End the child process and everything that it started."""
        import psutil

        for pid in [*self.descendants(child), child]:
            with suppress(psutil.Error):
                psutil.Process(pid).kill()

    def freeze(self, worker: int, frozen: bool) -> None:
        """Keep a worker's leftover threads off the processor while another is timed."""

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

    def cpu_model(self) -> str:
        import platform

        return platform.processor() or platform.machine()

    # In the worker.

    def follow(self, judge: int, scratch: str) -> None:
        """See to it that this process does not outlive the judge."""
        import psutil

        def wait() -> None:
            with suppress(psutil.Error):
                psutil.Process(judge).wait()
            self.stop(os.getpid(), None)

        threading.Thread(target=wait, daemon=True).start()

    def after_fork(self, action: Callable[[], None]) -> None:
        """Do this in any process that is forked from here on."""

    def confine(self, scratch: str, memory: int, output: int) -> None:
        """Restrict this process as far as the system allows."""

    def with_deep_stack(self, work: Callable[[], None]) -> None:
        threading.stack_size(STACK_BYTES)
        thread = threading.Thread(target=work)
        thread.start()
        thread.join()

    def peak(self) -> int:
        """The most memory that this process has held, or 0 where only polling can tell."""
        return 0

    def leftover_processes(self) -> int:
        """How many processes the solution has left running, where that is cheap to know."""
        return 0

    def memory_added(self, call: Callable[[], None]) -> int:
        import tracemalloc

        tracemalloc.start()
        try:
            call()
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()
