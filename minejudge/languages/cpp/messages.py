"""Reading what the compiler and the sanitizers say."""

import re

from minejudge.languages.compilers import diagnostic_from
from minejudge.runner.outcome import Fault
from minejudge.runner.program import Crash, ProcessExit
from minejudge.syntax.outline import Diagnostic, ErrorKind

SOURCE = "users-code.cpp"  # The user's file gets this name, which the driver looks for.
WRAPPER = "wrapper.cpp"
CANNOT_BE_CALLED = (
    "LeetCode could not call this. It must be public, and be declared as "
    "vector<vector<char>> updateBoard(vector<vector<char>>& board, vector<int>& click)"
)

UNDEFINED = re.compile(r"undefined reference to .*|Undefined symbols.*\n.*")
_OWN_LINE = re.compile(rf"{re.escape(SOURCE)}:(\d+)")
_ANY_OWN_FILE = re.compile(r"(?:^|\s|minejudge-\w+/)(?:\./)?src/([^\s:]+):(\d+)")
_ERROR = re.compile(r"(?m)^(?P<file>[^\n:]*)(?::(?P<line>\d+))?(?::\d+)?: (?:fatal )?error: (.*)")
_WARNING = re.compile(rf"(?m){re.escape(SOURCE)}:(\d+):\d+: warning: (.*) \[-W(.*?)=?\]$")
_SLIPS = (
    *("uninitialized", "return-type", "unused-value", "unused-comparison", "tautological-compare"),
    *("type-limits", "array-bounds", "bool-compare", "multichar", "infinite-recursion"),
    *(
        "parentheses",
        "sequence-point",
        "unsequenced",
        "empty-body",
        "constant-out-of-range-compare",
    ),
)
_ABOUT_STYLE = re.compile(r"within|ambiguous|arithmetic|inside")  # As `a && b || c` draws.
_OUT_OF_BOUNDS = re.compile(r"buffer-(?:over|under)flow|container-overflow|out of bounds")
_OUT_OF_MEMORY = re.compile(r"out[- ]of[- ]memory|allocation-size-too-big|requested allocation")


def diagnostics(output: str) -> list[Diagnostic]:
    if undefined := UNDEFINED.search(output):
        return [Diagnostic(None, " ".join(undefined[0].split()))]
    found = []
    for error in _ERROR.finditer(output):
        words = error[3][:300]
        if error["file"].endswith(SOURCE) and error["line"]:
            found.append(diagnostic_from(int(error["line"]), words))
        elif error["file"] == WRAPPER:
            found.append(Diagnostic(None, CANNOT_BE_CALLED))
        elif not found:  # In a header: the user's line is the one that led there.
            own = _OWN_LINE.findall(output[: error.start()])[-1:] or _OWN_LINE.findall(output)
            diagnostic = diagnostic_from(int(own[0]) if own else None, words)
            if not error["file"].startswith("/"):
                helper = error["file"].removeprefix("./").removeprefix("src/")  # Clang adds "./".
                words = f"in {helper}, line {error['line']}: {words}"
                is_plain = diagnostic.kind is ErrorKind.INVALID_CODE
                kind = ErrorKind.IN_A_HELPER if is_plain else diagnostic.kind
                diagnostic = diagnostic._replace(words=words, kind=kind)
            found.append(diagnostic)
    return found or [Diagnostic(None, output.strip().rpartition("\n")[2] or "the compiler failed")]


def read_crash(ending: ProcessExit) -> Crash:
    report = ending.report or ending.printed
    own = _OWN_LINE.search(report)
    line = int(own[1]) if own else None
    if address := re.search(r"ERROR: AddressSanitizer: (.*?)(?: on |\n| \()", report):
        words = f"AddressSanitizer: {address[1]}"
    elif undefined := re.search(r"runtime error: (.*)", report):
        words = f"undefined behaviour: {undefined[1]}"
    else:
        return Crash()
    fault = Fault.OTHER
    if _OUT_OF_MEMORY.search(words):
        fault = Fault.MEMORY
    elif _OUT_OF_BOUNDS.search(words):
        fault = Fault.INDEX
    innermost = _ANY_OWN_FILE.search(report)
    if innermost and not innermost[1].endswith(SOURCE):
        return Crash(fault, f"in {innermost[1]}, line {innermost[2]}: {words}", line)
    return Crash(fault, f"{words} (line {line})" if line else words, line)


def warnings_in(output: str) -> tuple[tuple[int, str], ...]:
    """List the compiler's warnings about code that cannot be what its author meant."""
    found = _WARNING.findall(output)
    slips = [(int(line), words) for line, words, kind in found if kind.endswith(_SLIPS)]
    return tuple(slip for slip in dict.fromkeys(slips) if not _ABOUT_STYLE.search(slip[1]))
