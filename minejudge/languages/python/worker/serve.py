"""The worker's main loop: load the file, then answer one request after another."""

import faulthandler
import gc
import os
import random
import sys
from time import perf_counter

from minejudge.languages.python.loading.loader import load
from minejudge.languages.python.loading.skips import LoadError
from minejudge.languages.python.worker import errors, modes, resources
from minejudge.languages.python.worker.answer import MalformedError, to_reply
from minejudge.languages.python.worker.capture import Capture
from minejudge.languages.python.worker.channel import Channel, line
from minejudge.languages.python.worker.clocks import calibrate
from minejudge.languages.python.worker.depth import Depth
from minejudge.runner.wire import unescape

NOTICEABLE = 2e-4  # No call that takes fewer seconds can have started a process or filled memory.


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
        os.environ["NUMBA_CACHE_DIR"] = os.environ["MPLCONFIGDIR"] = os.getcwd()
        sys.breakpointhook = lambda *_, **__: None

    def serve(self) -> None:
        for request in self.channel:
            verb, _, rest = request[:-1].partition(" ")
            if verb == "solve" or verb in modes.MODES:
                self.answer(verb, rest)
            elif verb == "calibrate":
                self.channel.send(calibrate() + b"done\n")
            elif verb == "set":
                name, _, value = rest.partition(" ")
                self.settings[name] = unescape(value.encode())
            elif verb == "skip":
                number, _, reason = rest.partition(" ")
                self.skipped_lines[int(number)] = unescape(reason.encode())
            elif verb == "load":
                self.channel.send(self.load())

    def load(self) -> bytes:
        self.path = self.settings["path"]
        sys.argv = [self.path]
        random.seed(int(self.settings["seed"]))
        try:
            self.module = load(
                self.path,
                self.settings["source"],
                self.settings["pick"] or None,
                self.skipped_lines,
                announce=lambda number: self.channel.send(line("loading", number)),
            )
        except LoadError as error:
            place = line("line", error.line) if error.line else b""
            return place + line("refused", error)
        self.solve = self.module.entry.bind()
        self.depth.note_what_was_asked()
        self.leftovers = resources.Leftovers()
        self.capture.collect()
        gc.freeze()
        said = [
            line("call", self.module.entry.call),
            line("imports", self.module.imports),
            line("doubt", self.module.doubt),
            line("scratch", " ".join(map(str, self.module.scratch_lines))),
            *(line("note", note) for note in self.module.notes),
            *(line("left-out", words) for words in self.module.left_out),
            line("peak", resources.peak()),
        ]
        return b"".join(said) + b"ready\n"

    def answer(self, verb: str, request: str) -> None:
        """This runs 33,792 times in a grade, so the usual path through it is kept short."""
        row, col, cells = request.split(" ")
        rows, click = cells.split("/"), [int(row), int(col)]
        height, width = len(rows), len(rows[0])
        self.depth.allow_for(height * width)
        details: list[bytes] = []
        start = perf_counter()
        try:
            if verb == "solve":
                answer = self.solve(list(map(list, rows)), click)
                seconds = perf_counter() - start
            else:
                call = modes.Call(self.module, self.solve, rows, click, details, self.depth)
                answer = modes.MODES[verb](call)
                seconds = call.seconds or perf_counter() - start
            ending = to_reply(answer, height, width)
        except MalformedError as error:
            seconds = perf_counter() - start
            ending = error.reply(self.module.entry)
        except BaseException as error:
            seconds = perf_counter() - start
            ending = errors.reply(error, self.path)
            if isinstance(error, RecursionError) and verb != "shallow":
                self.depth.note_overflow()
        if printed := self.capture.collect():
            details.append(printed)
        must_retire = False
        if seconds > NOTICEABLE or self.leftovers.has_many_threads():
            details.append(b"took %f\npeak %d\n" % (seconds, resources.peak()))
            details.append(leftovers := self.leftovers.report())
            must_retire = bool(leftovers)
        self.channel.send(b"".join(details) + ending if details else ending)
        if must_retire:  # The calls still in hand would only add to them.
            os._exit(0)
