"""Compiling a solution, untouched, with its helpers and the driver."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from minejudge.languages.cpp import headers, toolchain
from minejudge.languages.cpp.messages import SOURCE, UNDEFINED, WRAPPER, complaints
from minejudge.languages.language import Code
from minejudge.languages.outline import Block, CompileError, Complaint, Entry
from minejudge.runner.limits import Limits
from minejudge.runner.tool import Finished

_PROBE = Path(__file__).with_name("probe.h")
_OWN_MAIN = "#define main main_of_the_solution\n"
AS_ON_LEETCODE = f"""#include <bits/stdc++.h>
#if defined(_LIBCPP_VERSION) && defined(_LIBCPP_NUMERIC)  // Its own __gcd refuses an int.
namespace std {{ template <class T> T gcd_of_gcc(T a, T b) {{ return gcd(a, b); }} }}
#define __gcd gcd_of_gcc
#endif
using namespace std;
{_OWN_MAIN}"""
_WRAPPER = """#include "{source}"
#include <vector>
std::vector<std::vector<char>> minejudge_call(
    std::vector<std::vector<char>>& minejudge_board, std::vector<int>& minejudge_click) {{
  return {call}(minejudge_board, minejudge_click);
}}
"""


class Sources(NamedTuple):
    """A solution's files, by their paths in the compiler's scratch folder."""

    texts: dict[str, str]
    main: str
    linked: list[str]  # Those among the helpers that no file includes.

    @classmethod
    def of(cls, code: Code, helpers: dict[Path, str], linked: Sequence[Path]) -> "Sources":
        top = os.path.commonpath([path.parent for path in (code.path, *helpers)])

        def placed(path: Path) -> str:
            return f"src/{path.relative_to(top).as_posix()}"

        main = placed(code.path.with_name(SOURCE))
        texts = {placed(path): text for path, text in helpers.items()} | {main: code.text}
        return cls(texts, main, list(map(placed, linked)))


def call_of(entry: Entry) -> str:
    owner = "::".join(entry.owners)
    return f"{owner}().{entry.name}" if entry.is_method else f"{owner}::{entry.name}".lstrip(":")


class Build:
    def __init__(self, sources: Sources, call: str, is_recorded: bool) -> None:
        self._texts = sources.texts | {WRAPPER: _WRAPPER.format(source=sources.main, call=call)}
        self._few = headers.mentioned("\n".join(sources.texts.values()))
        self._has_includes = "include" in sources.texts[sources.main]
        self._linked = sources.linked
        self._flags = toolchain.WARNINGS if is_recorded else ("-w",)
        self._probe = _PROBE.read_text("utf-8").replace("#pragma once", "") if is_recorded else ""

    def finished(
        self, blocks: Sequence[Block], driver: toolchain.Driver, limits: Limits
    ) -> Finished:
        """The complaints are those of the last try that had what LeetCode provides."""
        found: list[Complaint] = []
        for included, prelude in self._surroundings():
            done = self._compile(included, prelude, [], driver, limits)
            if self._linked and UNDEFINED.search(done.output):
                done = self._compile(included, prelude, self._linked, driver, limits)
            if done.status == 0:
                return done
            if prelude == AS_ON_LEETCODE:
                found = complaints(done.output)
                if _no_header_can_help(found[0], blocks):
                    break
        raise CompileError(*found)

    def _surroundings(self) -> Iterator[tuple[Sequence[str], str]]:
        yield self._few, AS_ON_LEETCODE
        yield headers.EVERYTHING, AS_ON_LEETCODE
        if self._has_includes:  # A whole program may have a `count` or a `queue` of its own.
            yield headers.EVERYTHING, _OWN_MAIN

    def _compile(
        self,
        included: Sequence[str],
        prelude: str,
        linked: list[str],
        driver: toolchain.Driver,
        limits: Limits,
    ) -> Finished:
        prelude = self._probe + prelude
        texts = self._texts | {"bits/stdc++.h": headers.including(included), "prelude.h": prelude}
        files = {name: text.encode(errors="replace") for name, text in texts.items()}
        flags = [*driver.flags, *self._flags, "-I.", "-include", "prelude.h"]
        flags += ["driver.o", WRAPPER, *linked]
        return toolchain.compiler().compile(flags, files | {"driver.o": driver.code}, limits)


def _no_header_can_help(complaint: Complaint, blocks: Sequence[Block]) -> bool:
    for block in blocks:
        if block.first <= (complaint.line or 0) <= block.last:
            has_a_namesake = any(each.binds & block.binds for each in blocks if each is not block)
            is_prose = block.is_prose and block.error is not None
            return is_prose or block.is_unclosed or (complaint.is_a_clash and has_a_namesake)
    return False
