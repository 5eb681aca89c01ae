"""Compiling a solution, untouched, with its helpers and the driver."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from minejudge.languages.braces import Version
from minejudge.languages.compilers import Finished, without_the_refused
from minejudge.languages.cpp import toolchain
from minejudge.languages.cpp.messages import SOURCE, UNDEFINED, WRAPPER, diagnostics
from minejudge.languages.language import Code
from minejudge.runner.limits import MB, Limits
from minejudge.syntax.outline import Block, CompileError, Diagnostic, Entry, ErrorKind
from minejudge.syntax.trees import text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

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


_HERE = Path(__file__).parent
_VERSION = """
#line 1 "version{number}"
namespace version{number} {{
{text}
bool minejudge_enrolled = minejudge::enrol({number}, [](::Board& board, minejudge::Click& click)
    -> ::Board {{ return {call}(board, click); }});
}}
"""


# Including every standard header is slow, so a build first tries only these and those that the
# code seems to use.
ALWAYS = ("cctype", "climits", "cstdint", "cstdio", "cstdlib", "cstring", "utility", "vector")
BY_NAMES = {
    "algorithm": "algorithm min max sort find find_if fill count count_if reverse any_of all_of "
    "none_of for_each copy transform clamp replace unique remove lower_bound ranges",
    "array": "array",
    "bitset": "bitset",
    "cassert": "assert",
    "cmath": "abs pow sqrt floor ceil fabs",
    "deque": "deque",
    "functional": "function hash greater bind ref",
    "iostream": "cout cin cerr clog endl ios ios_base ostream",
    "limits": "numeric_limits",
    "list": "list",
    "map": "map multimap",
    "memory": "unique_ptr shared_ptr make_unique make_shared",
    "numeric": "accumulate iota gcd __gcd",
    "optional": "optional",
    "queue": "queue priority_queue",
    "ranges": "views ranges",
    "set": "set multiset",
    "sstream": "stringstream istringstream ostringstream",
    "stack": "stack",
    "stdexcept": "runtime_error logic_error out_of_range invalid_argument",
    "string": "string to_string stoi string_view",
    "tuple": "tuple tie make_tuple",
    "unordered_map": "unordered_map",
    "unordered_set": "unordered_set",
}
SELDOM = (
    "any atomic barrier bit cfloat charconv chrono cinttypes compare complex concepts "
    "condition_variable coroutine csetjmp csignal cstdarg cstddef ctime cwchar exception expected "
    "filesystem flat_map flat_set format forward_list fstream future generator iomanip iterator "
    "latch locale mdspan memory_resource mutex numbers print random ratio regex semaphore "
    "shared_mutex source_location span string_view thread type_traits typeindex valarray variant"
)
EVERYTHING = (*ALWAYS, *BY_NAMES, *SELDOM.split())


class Sources(NamedTuple):
    """A solution's files, by their paths in the compiler's scratch folder."""

    texts: dict[str, str]
    main: str
    linked: list[str]  # Helper sources that no file includes, and that must be linked.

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


class Compilation:
    """One solution's build, which is tried with more and more of the standard library."""

    def __init__(self, sources: Sources, call: str, is_recorded: bool) -> None:
        self._texts = sources.texts | {WRAPPER: _WRAPPER.format(source=sources.main, call=call)}
        self._few = mentioned("\n".join(sources.texts.values()))
        self._has_includes = "include" in sources.texts[sources.main]
        self._linked = sources.linked
        self._flags = toolchain.WARNINGS if is_recorded else ("-w",)
        self._probe = _PROBE.read_text("utf-8").replace("#pragma once", "") if is_recorded else ""

    def finished(
        self, blocks: Sequence[Block], driver: toolchain.Driver, limits: Limits
    ) -> Finished:
        """Compile, or raise CompileError with the errors of the last try that had LeetCode's
        set-up.
        """
        found: list[Diagnostic] = []
        for included, prelude in self._surroundings():
            done = self._compile(included, prelude, [], driver, limits)
            if self._linked and UNDEFINED.search(done.output):
                done = self._compile(included, prelude, self._linked, driver, limits)
            if done.status == 0:
                return done
            if prelude == AS_ON_LEETCODE:
                found = diagnostics(done.output)
                if _no_header_can_help(found[0], blocks):
                    break
        raise CompileError(*found)

    def _surroundings(self) -> Iterator[tuple[Sequence[str], str]]:
        """Yield the headers and the prelude for each try, the quickest first."""
        yield self._few, AS_ON_LEETCODE
        yield EVERYTHING, AS_ON_LEETCODE
        if self._has_includes:  # A whole program may have a `count` or a `queue` of its own.
            yield EVERYTHING, _OWN_MAIN

    def _compile(
        self,
        included: Sequence[str],
        prelude: str,
        linked: list[str],
        driver: toolchain.Driver,
        limits: Limits,
    ) -> Finished:
        prelude = self._probe + prelude
        texts = self._texts | {"bits/stdc++.h": including(included), "prelude.h": prelude}
        files = {name: text.encode(errors="replace") for name, text in texts.items()}
        flags = [*driver.flags, *self._flags, "-I.", "-include", "prelude.h"]
        flags += ["driver.o", WRAPPER, *linked]
        return toolchain.compiler().compile(flags, files | {"driver.o": driver.code}, limits)


def _no_header_can_help(diagnostic: Diagnostic, blocks: Sequence[Block]) -> bool:
    """Whether an error's kind or place makes a retry with more headers pointless."""
    for block in blocks:
        if diagnostic.line in block.lines:
            is_a_clash = diagnostic.kind is ErrorKind.NAME_CLASH
            has_a_namesake = any(
                other.binds & block.binds for other in blocks if other is not block
            )
            is_prose = block.is_prose and block.error is not None
            is_spare = block.is_import or "main" in block.binds  # The solution needs neither.
            return is_prose or is_spare or block.is_unclosed or (is_a_clash and has_a_namesake)
    return False


def built_together(
    sources: Sources, root: "Node", versions: Mapping[int, Version], limits: Limits
) -> tuple[dict[int, str], dict[str, bytes]]:
    """Compile many versions into one program, each in a namespace, with their includes above
    them.
    """
    includes = [text_of(node).strip() for node in walk(root) if node.type == "preproc_include"]
    flags, limits = toolchain.screening_flags(limits), replace(limits, kept_bytes=8 * MB)
    own = {name: (_HERE / name).read_text("utf-8") for name in ("screen.h", "channel.h")}

    def placed(number: int) -> str:
        text, entry = versions[number]
        for include in includes:
            text = text.replace(include, "")
        return _VERSION.format(number=number, text=text, call=call_of(entry))

    def compile_(numbers: Sequence[int], included: Sequence[str]) -> Finished:
        whole = "\n".join(["#include <screen.h>", AS_ON_LEETCODE, *includes, *map(placed, numbers)])
        texts = sources.texts | own | {sources.main: whole}
        texts["bits/stdc++.h"] = including(included)
        files = {name: text.encode(errors="replace") for name, text in texts.items()}
        arguments = [*flags, "-I.", "-include", "bits/stdc++.h", sources.main, *sources.linked]
        return toolchain.compiler().compile(arguments, files, limits)

    few = mentioned("\n".join(sources.texts.values()))
    tickets, products = without_the_refused(versions, lambda left: compile_(left, few))
    if tickets or not versions or compile_([max(versions)], EVERYTHING).status:
        return tickets, products
    return without_the_refused(versions, lambda left: compile_(left, EVERYTHING))


def mentioned(text: str) -> list[str]:
    """List the standard headers that a text seems to need."""
    words = set(re.findall(r"\w+", text))
    return [*ALWAYS, *(name for name, names in BY_NAMES.items() if words & set(names.split()))]


def is_standard(name: str) -> bool:
    """Whether a header belongs to the standard library. Those of C, such as `stdio.h`, count
    too.
    """
    return (
        name in (*EVERYTHING, "bits/stdc++.h") or "." not in name or f"c{name[:-2]}" in EVERYTHING
    )


def including(headers: Sequence[str]) -> str:
    return "".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in headers)
