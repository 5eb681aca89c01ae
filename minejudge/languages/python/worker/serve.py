"""The worker's main loop: load the file, then answer one request after another."""

import builtins
import faulthandler
import gc
import os
import random
import signal
import sys
from itertools import islice
from time import perf_counter

from minejudge.languages.python.loading.loader import load
from minejudge.languages.python.loading.skips import LoadError
from minejudge.languages.python.worker import exceptions, modes, resources
from minejudge.languages.python.worker.answer import MalformedError, to_reply
from minejudge.languages.python.worker.clocks import calibrate
from minejudge.languages.python.worker.resources import Depth, keep_caches_off_the_c_stack
from minejudge.languages.python.worker.streams import Capture, Channel, line, mistake_line
from minejudge.runner.wire import unescape

PROMPT_SECONDS = 0.05
NOTICEABLE = 6e-5  # A call that takes fewer seconds cannot have started a thread or filled memory.


def main() -> None:
    resources.with_deep_stack(Worker().serve)
    os._exit(0)  # Whatever threads the solution has left.


class Worker:
    def __init__(self) -> None:
        self.channel = Channel()
        self.capture = Capture()
        self.depth = Depth()
        self.settings: dict[str, str] = {}
        self.skipped_lines: dict[int, str] = {}
        faulthandler.enable(os.open(".crash", os.O_WRONLY | os.O_CREAT), all_threads=False)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGURG, os.open(".stacks", os.O_WRONLY | os.O_CREAT))
        os.environ["NUMBA_CACHE_DIR"] = os.environ["MPLCONFIGDIR"] = os.getcwd()
        sys.breakpointhook = lambda *_, **__: None
        vars(builtins)["minejudge_index"] = lambda axis, grid, site, value: value  # Until recorded.

    def serve(self) -> None:
        for request in self.channel:
            verb, _, rest = request[:-1].partition(" ")
            if verb == "set":
                name, _, value = rest.partition(" ")
                self.settings[name] = unescape(value.encode())
            elif verb == "skip":
                number, _, reason = rest.partition(" ")
                self.skipped_lines[int(number)] = unescape(reason.encode())
            elif verb == "load":
                self.channel.send(self.load())
                self.answer_calls()

    def load(self) -> bytes:
        self.path = self.settings["path"]
        keep_caches_off_the_c_stack()
        sys.argv = [self.path]
        random.seed(int(self.settings["seed"]))
        try:
            self.module = load(
                self.path,
                self.settings["source"],
                self.settings["pick"] or None,
                self.skipped_lines,
                can_be_picked=bool(self.settings["can-be-picked"]),
                announce=lambda number: self.channel.send(line("loading", number)),
            )
        except LoadError as error:
            place = line("line", error.line) if error.line else b""
            self.channel.send(place + mistake_line(error.mistake) + line("refused", error))
            os._exit(0)
        self.solve = self.module.entry.bind()
        self.depth.note_what_was_asked()
        self.leftovers = resources.Leftovers()
        self.capture.collect()
        gc.freeze()
        said = [
            line("call", self.module.entry.call),
            line("imports", self.module.imports),
            *(line("needs", f"{skip.line} {skip.reason}") for skip in self.module.needed_skips[:1]),
            line("scratch", " ".join(map(str, self.module.scratch_lines))),
            *(line("note", note) for note in self.module.notes),
            *(line("left-out", words) for words in self.module.left_out),
            line("peak", resources.peak()),
        ]
        return b"".join(said) + b"ready\n"

    def answer_calls(self) -> None:
        for request in self.channel:
            if not request.startswith("hold "):
                self.answer_one(request)
                continue
            group = list(islice(self.channel, int(request.removeprefix("hold "))))
            if group[0].startswith("solve "):
                self.solve_together(group)
            else:
                with self.channel.holding():
                    for held in group:
                        self.answer_one(held)

    def answer_one(self, request: str) -> None:
        if request == "calibrate\n":
            self.channel.send(calibrate() + b"done\n")
        else:
            verb, row, col, board = request.split()
            self.answer(verb, board.split("/"), [int(row), int(col)])

    def answer(self, verb: str, rows: list[str], click: list[int]) -> None:
        self.depth.allow_for(len(rows) * len(rows[0]))
        call = modes.Call(self.module, self.solve, rows, click, self.depth)
        start = perf_counter()
        try:
            answer = modes.MODES[verb](call)
            ending = to_reply(answer, [len(rows[0])] * len(rows))
        except BaseException as error:
            ending = self.failure(error, verb)
        details = b"".join(call.details) + self.capture.collect()
        self.send(details, call.seconds or perf_counter() - start, ending)

    def solve_together(self, requests: list[str]) -> None:
        """Answer a batch. A grade runs this loop 33,792 times, so other checks wait until its
        end.
        """
        solve, endings, last_board = self.solve, [], ""
        start = perf_counter()
        for request in requests:
            _, row, col, board = request.split()
            if board != last_board:  # The sweep asks about each board several times in a row.
                last_board, rows = board, [*map(list, board.split("/"))]
                widths = [len(rows[0])] * len(rows)
                self.depth.allow_for(len(rows) * len(rows[0]))
            try:
                endings.append(
                    to_reply(solve([*map(list.copy, rows)], [int(row), int(col)]), widths)
                )
            except BaseException as error:
                endings.append(self.failure(error, "solve"))
                if perf_counter() - start > PROMPT_SECONDS:  # Report a slow failure at once.
                    self.channel.send(b"".join(endings[:-1]))
                    del endings[:-1]
        seconds = perf_counter() - start
        self.send(b"".join(endings[:-1]) + self.capture.collect(), seconds, endings[-1])

    def failure(self, error: BaseException, verb: str) -> bytes:
        if isinstance(error, MalformedError):
            return error.reply(self.module.entry)
        needed = self.depth.could_need if verb != "shallow" else 0
        if isinstance(error, RecursionError) and verb != "shallow":
            self.depth.note_overflow()
        return exceptions.reply(error, self.module, needed)

    def send(self, before: bytes, seconds: float, ending: bytes) -> None:
        use = leftovers = b""
        if seconds > NOTICEABLE:
            use = b"took %f\npeak %d\n" % (seconds, resources.peak())
            leftovers = self.leftovers.report()
        self.channel.send(before + use + leftovers + ending)
        if leftovers:  # The calls still in hand would only add to them.
            self.channel.release()
            os._exit(0)
