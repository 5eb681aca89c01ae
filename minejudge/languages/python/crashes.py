"""Reading the report that `faulthandler` writes when the interpreter itself crashes."""

import re
import signal

from minejudge.languages.language import Code
from minejudge.runner.outcome import Fault
from minejudge.runner.program import Crash, Death

# A thread that runs off its stack gets SIGBUS on macOS. Windows has a status for it.
_BAD_ACCESS = {signal.SIGSEGV, getattr(signal, "SIGBUS", signal.SIGSEGV)}
_WINDOWS_STACK_OVERFLOW = 0xC00000FD
_FULL_STACK_BYTES = 100 * 2**20  # The least that polling sees of a stack that is filling up.


def read_crash(death: Death, code: Code) -> Crash:
    name = re.escape(code.path.name)
    innermost = re.search(rf'File "(?:.*[/\\])?{name}", line (\d+)', death.report)
    line = int(innermost[1]) if innermost else None
    is_deep = "\n  ...\n" in death.report  # The report gives up after a hundred frames.
    ran_off_the_stack = -death.status in _BAD_ACCESS and is_deep and death.peak > _FULL_STACK_BYTES
    if ran_off_the_stack or death.status == _WINDOWS_STACK_OVERFLOW:
        return Crash(Fault.STACK, "crashed: its recursion overflowed the stack", line)
    return Crash(line=line)
