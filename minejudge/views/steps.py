"""One call in the terminal: its boards, what it printed, and the tree of its frames."""

from minejudge.grading.trying import Tried
from minejudge.recording.tape import THE_BOARD, Frame, Recording
from minejudge.views import words
from minejudge.views.boards import boards
from minejudge.views.failures import show_findings
from minejudge.views.terminal import Terminal

MOST_ROWS = 50
DEEPEST_INDENT = 16


def show_tried(out: Terminal, tried: Tried, with_steps: bool) -> None:
    result, call = tried.result, tried.call
    verdict = words.on_one_board(result)
    style = "bold green" if result.is_accepted else "bold red"
    out.say(f"{words.one_line(result.name)}: {verdict} ({words.size_and_click(call)})\n", style)
    out.show(boards(call, MOST_ROWS))
    out.say()
    if call.output:
        out.say("It printed:", "dim", indent=2)
        out.verbatim(call.output.removesuffix("\n") + "\n", indent=4)
    if call.traceback:
        out.verbatim(call.traceback + "\n", "red", indent=4)
    if with_steps and tried.recording:
        _show_tree(out, tried.recording)
    if not result.is_accepted:
        show_findings(out, result)
    for note in words.notes(result):
        out.say(note, "dim", indent=2)


def _show_tree(out: Terminal, recording: Recording) -> None:
    seen: set[Frame] = set()
    writers = {step.frame for step in recording.steps if step.writes or step.stray}
    for step in recording.steps:
        frame = step.frame
        indent = "  " * min(frame.depth, DEEPEST_INDENT)
        if frame not in seen:
            seen.add(frame)
            depth = f"[{frame.depth}] " if frame.depth > DEEPEST_INDENT else ""
            out.clipped(indent + depth + signature(frame), "bold" if frame in writers else "dim")
        for writes, where in (step.writes, ""), (step.stray, " on another board"):
            for write in writes:
                done = f"wrote {write.spelt} at {list(write.cell)}{where}"
                out.clipped(f"{indent}  line {step.line} {done}", "cyan")
        for line in step.printed.splitlines():
            out.clipped(f"{indent}  line {step.line} printed: {line}")
    if not recording.is_complete:
        out.say(f"The recording was cut after {len(recording.steps):,} steps.", "yellow", indent=2)
    out.say()


def signature(frame: Frame) -> str:
    arguments = (n if text == THE_BOARD else f"{n} = {text}" for n, text in frame.arguments.items())
    return f"{frame.function}({', '.join(arguments)})"
