"""C++, as the judge sees it."""

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from minejudge.kata.board import Position
from minejudge.languages.braces.family import BraceLanguage, home_of, rows_as
from minejudge.languages.cpp import headers, toolchain
from minejudge.languages.language import Code, Purpose
from minejudge.languages.neighbours import neighbours
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import Loaded, StoppedError
from minejudge.runner.program import Program

if TYPE_CHECKING:
    from minejudge.languages.braces.entries import Entry

NO_SANITIZERS = (
    "This compiler has no working sanitizers, so a read outside the board may go unnoticed."
)
_GLUE = """
std::vector<std::vector<char>> minejudge_call(
    std::vector<std::vector<char>>& minejudge_board, std::vector<int>& minejudge_click) {{
  return {call}(minejudge_board, minejudge_click);
}}
"""


class Cpp(BraceLanguage):
    name = "cpp"
    title = "C++"
    suffixes = (".cpp", ".cc", ".cxx", ".c++", ".hpp", ".h")
    labels = ("cpp", "c++", "cc", "cxx", "c")
    shared_state = "a global or a static variable"
    signature = r">\s*&?\s*(?:\w+::)?update_?[bB]oard\s*\(\s*(?:const\s+)?(?:std::)?vector\b"
    stub_code = """\
class Solution {
public:
    vector<vector<char>> updateBoard(vector<vector<char>>& board, vector<int>& click) {
        // Write it here.
    }
};
"""

    def toolchain(self) -> str:
        return toolchain.compiler().version

    def build(self, code: Code, purpose: Purpose, limits: Limits) -> Program:
        from minejudge.languages.braces.salvage import salvage
        from minejudge.languages.cpp.reports import read_crash

        helpers = self.helper_texts(code)
        few = headers.mentioned("\n".join([code.text, *helpers.values()]))
        compile = partial(_compile, purpose, helpers, limits)
        try:
            built = salvage(code, partial(compile, few))
        except StoppedError as stop:
            if stop.outcome.line is None:  # It never got as far as the compiler's words.
                raise
            built = salvage(code, partial(compile, headers.everything()))
        driver = toolchain.driver(purpose is Purpose.TIMING)
        lacks_sanitizers = purpose is Purpose.GRADING and not driver.is_sanitized
        copies, links = neighbours(code, self.suffixes)
        return Program(
            command=("./.solution",),
            environment=toolchain.SANITIZER_OPTIONS,
            files={".solution": built.product},
            copies=copies,
            links=links,
            needs=(home_of(Path(toolchain.compiler().command[0])), code.path.parent),
            reserves_memory=True,
            read_crash=read_crash,
            described=Loaded(
                call=_call(built.entry),
                imports="#include <bits/stdc++.h>\nusing namespace std;",
                notes=(*built.notes, NO_SANITIZERS) if lacks_sanitizers else built.notes,
                left_out=built.left_out,
            ),
        )

    def reproduction(self, loaded: Loaded, position: Position) -> str:
        rows = rows_as(position, lambda row: f'"{row}"')
        return (
            "int main() {\n"
            "  vector<vector<char>> board;\n"
            f"  for (string row : {{{rows}}}) board.emplace_back(row.begin(), row.end());\n"
            f"  vector<int> click = {{{position.click[0]}, {position.click[1]}}};\n"
            f"  for (auto& row : {loaded.call}(board, click))\n"
            "    cout << string(row.begin(), row.end()) << endl;\n"
            "}"
        )

    def imported(self, path: Path, text: str) -> list[Path]:
        names = re.findall(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([^"/\n][^"\n]*)"', text)
        return [path.parent / name for name in names]


def _call(entry: "Entry") -> str:
    owner = "::".join(entry.owners)
    if entry.is_method:
        return f"{owner}().{entry.name}"
    return f"{owner}::{entry.name}" if owner else entry.name


def _compile(
    purpose: Purpose,
    helpers: dict[str, str],
    limits: Limits,
    included: list[str],
    text: str,
    entry: "Entry",
) -> bytes:
    from minejudge.languages.braces.salvage import CompileError
    from minejudge.languages.cpp.reports import SOURCE, WRAPPER, complaints

    whole = "".join(
        [
            headers.prelude(included),
            "#define main main_of_the_solution\n",
            f'#line 1 "{SOURCE}"\n',
            headers.EVERYTHING_AT_ONCE.sub("", text),
            f'\n\n#line 1 "{WRAPPER}"',
            _GLUE.format(call=_call(entry)),
        ]
    )
    driver = toolchain.driver(purpose is Purpose.TIMING)
    texts = {name: headers.EVERYTHING_AT_ONCE.sub("", each) for name, each in helpers.items()}
    files = {
        name: each.encode(errors="replace") for name, each in (texts | {WRAPPER: whole}).items()
    }
    flags = [*driver.flags, "driver.o", WRAPPER]
    done = toolchain.compiler().compile(flags, files | {"driver.o": driver.code}, limits)
    if done.status:
        raise CompileError(complaints(done.output))
    return done.products["built"]
