"""The worker's main loop: one line of JSON in, one line out for each position."""

import _thread
import gc
import json
import os
import random
import sys
from json.encoder import encode_basestring_ascii
from sys import setrecursionlimit
from time import perf_counter
from typing import Any

from minejudge.kata.answer import MalformedError, to_rows
from minejudge.runner.loading.loader import load
from minejudge.runner.loading.skips import LoadError
from minejudge.runner.system import system
from minejudge.runner.worker import errors
from minejudge.runner.worker.calibration import calibrate
from minejudge.runner.worker.capture import Capture

DEFAULT_DEPTH = 1000  # Python's own recursion limit.
MOST_ASKED_DEPTH = 50_000  # A solution may raise the limit, but endless recursion must stay RE.
MOST_LEFTOVERS = 16  # With more threads or processes left running, the worker asks to be replaced.
NOTICEABLE = 1e-4  # No call that takes fewer seconds can have started a process or filled memory.

Reply = dict[str, Any]


def main() -> None:
    judge, scratch = int(sys.argv[1]), os.getcwd()
    memory, output = map(int, sys.argv[2:])
    sys.dont_write_bytecode = True
    system.follow(judge, scratch)
    system.confine(scratch, memory, output)
    system.with_deep_stack(Worker(memory, output).serve)


class Worker:
    def __init__(self, memory: int, output: int) -> None:
        self.memory, self.output, self.forked = memory, output, False
        system.after_fork(lambda: setattr(self, "forked", True))
        self.requests = open(os.dup(0), "rb")  # noqa: SIM115
        self.replies = open(os.dup(1), "wb")  # noqa: SIM115
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.capture, self.depth = Capture(), DEFAULT_DEPTH
        vars(sys)["setrecursionlimit"] = self.ask_for_depth

    def ask_for_depth(self, limit: int) -> None:
        setrecursionlimit(min(limit, max(self.depth, MOST_ASKED_DEPTH)))

    def send(self, reply: Reply) -> None:
        if self.forked:  # The solution forked, and both halves returned.
            os._exit(0)
        if len(reply) == 1 and "board" in reply:  # Nearly all are, and json.dumps is slow to start.
            line = '{"board":[' + ",".join(map(encode_basestring_ascii, reply["board"])) + "]}\n"
        else:
            line = json.dumps(reply) + "\n"
        self.replies.write(line.encode())
        self.replies.flush()

    def serve(self) -> None:
        self.send({"pid": os.getpid()})
        for line in self.requests:
            request = json.loads(line)
            if request["do"] == "load":
                self.send(self.load(request))
            else:
                for rows, click in request["positions"]:
                    self.send(reply := self.answer(rows, click, request["do"]))
                    if "crowded" in reply or reply.get("verdict") == "MLE":
                        os._exit(0)  # The calls still in hand would only add to it.
        os._exit(0)

    def load(self, request: dict[str, Any]) -> Reply:
        self.path = request["path"]
        sys.argv = [self.path]
        random.seed(0)
        source, fatal = request["source"].encode("latin-1"), dict(request["fatal"])
        try:
            loaded = load(
                self.path, source, request["pick"], fatal, lambda n: self.send({"line": n})
            )
        except LoadError as error:
            return {"verdict": "CE", "message": str(error)}
        self.solve = loaded.entry.bind()
        self.asked_depth = sys.getrecursionlimit()
        self.threads = _thread._count()
        self.capture.collect()
        gc.freeze()
        entry, notes, suspect, imports = loaded
        reply = {"call": entry.call, "notes": notes, "suspect": suspect, "imports": imports}
        return reply | self.excess()

    def answer(self, rows: list[str], click: list[int], mode: str) -> Reply:
        height, width = len(rows), len(rows[0])
        self.depth = DEFAULT_DEPTH if mode == "shallow" else max(10_000, 3 * height * width + 1000)
        setrecursionlimit(max(self.depth, self.asked_depth))
        reply: Reply = {}
        recorder = None
        if mode == "trace":
            from minejudge.runner.worker.tracing import Recorder

            recorder = Recorder(rows)
        board = recorder.board if recorder else list(map(list, rows))
        if mode in ("time", "memory"):
            gc.collect()
        before = calibrate() if mode == "time" else 0.0
        start = perf_counter()
        try:
            if mode == "memory":
                answers: list[object] = []
                reply["memory"] = system.memory_added(
                    lambda: answers.append(self.solve(board, click))
                )
                answer = answers.pop()
            else:
                answer = self.solve(board, click)
            seconds = perf_counter() - start
            if mode == "time":
                reply["calibration"] = before, calibrate()
            reply["board"] = to_rows(answer, height, width)
        except MalformedError as error:
            reply.update(verdict="WA", message=str(error), board=error.rows)
        except BaseException as error:
            seconds = perf_counter() - start
            reply.update(errors.report(error, self.path))
        if recorder:
            reply["trace"] = recorder.summary()
        printed, text = self.capture.collect()
        if printed:
            reply["output"] = text
            if printed > self.output:
                reply["verdict"] = "OLE"
        if mode == "time" or seconds > NOTICEABLE:
            reply.update(self.excess(), seconds=seconds)
        if _thread._count() > self.threads + MOST_LEFTOVERS:
            reply["crowded"] = True
        return reply

    def excess(self) -> Reply:
        """What the judge's polling could miss."""
        if system.peak() > self.memory:
            return {"verdict": "MLE"}
        return {"crowded": True} if system.leftover_processes() > MOST_LEFTOVERS else {}
