"""Many versions of a solution in one build, each in a namespace of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from minejudge.languages.braces import Version
from minejudge.languages.compilers import without_the_refused
from minejudge.languages.cpp import headers, toolchain
from minejudge.languages.cpp.building import AS_ON_LEETCODE, Sources, call_of
from minejudge.languages.trees import text_of, walk
from minejudge.runner.limits import MB, Limits
from minejudge.runner.tool import Finished

if TYPE_CHECKING:
    from tree_sitter import Node

_HERE = Path(__file__).parent
_VERSION = """
#line 1 "version{number}"
namespace version{number} {{
{text}
bool minejudge_enrolled = minejudge::enrol({number}, [](::Board& board, minejudge::Click& click)
    -> ::Board {{ return {call}(board, click); }});
}}
"""


def built_together(
    sources: Sources, root: "Node", versions: Mapping[int, Version], limits: Limits
) -> tuple[dict[int, str], dict[str, bytes]]:
    """What the code includes is included once, above them all."""
    includes = [text_of(each).strip() for each in walk(root) if each.type == "preproc_include"]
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
        texts["bits/stdc++.h"] = headers.including(included)
        files = {name: text.encode(errors="replace") for name, text in texts.items()}
        arguments = [*flags, "-I.", "-include", "bits/stdc++.h", sources.main, *sources.linked]
        return toolchain.compiler().compile(arguments, files, limits)

    few = headers.mentioned("\n".join(sources.texts.values()))
    tickets, products = without_the_refused(versions, lambda left: compile_(left, few))
    if tickets or not versions or compile_([max(versions)], headers.EVERYTHING).status:
        return tickets, products
    return without_the_refused(versions, lambda left: compile_(left, headers.EVERYTHING))
