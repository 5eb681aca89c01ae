"""What a report says of the machine that it was made on."""

import os
import platform

from minejudge.results.model import Machine
from minejudge.runner.system import system


def this_machine() -> Machine:
    return Machine(
        cpu_model=system.cpu_model(),
        cores=os.cpu_count() or 1,
        system=platform.system(),
        machine=platform.machine(),
        python_implementation=platform.python_implementation(),
        python_version=platform.python_version(),
    )


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
