"""Solutions built from independent choices, in four languages, with known faults planted in them.

`Program.text` is right if `faults` is empty. What each fault's hint may be is model-labelled.
"""

from dataclasses import dataclass, replace

SUFFIXES = {"python": ".py", "javascript": ".js", "java": ".java", "cpp": ".cpp"}
CHOICES = {
    "traversal": ["recursion", "stack", "queue"],
    "neighbours": ["offsets", "ranges", "pairs", "two tables"],
    "bounds": ["inline", "skip", "helper"],
    "visited": ["on entry", "before going on"],
    "count": ["inline", "helper", "sum"],
    "digit": ["if else", "early exit", "choice", "and or", "lookup"],
    "mine": ["return", "else"],
    "click": ["named", "indexed"],
    "names": ["r c i j mines", "x y nx ny count", "row col a b n"],
    "has_a_class": [True, False],
}
DIRECTIONS = "direction-missing flood-4-ways count-4-ways both-4-ways mine-not-looked-at"
# The hints that name each fault.
FAULTS = {
    "count misses a side": DIRECTIONS,
    "flood misses a side": DIRECTIONS,
    "count goes 4 ways": DIRECTIONS,
    "flood goes 4 ways": DIRECTIONS,
    "row 0 is off the board": "edge-skipped",
    "one row too many": "index-past-end",
    "no lower bounds": "negative-index-wraps index-below-zero",
    "square assumed": "square-assumed",
    "click swapped": "click-swapped",
    "count stops at one": "count-stops-at-one",
    "count starts at one": "count-too-high",
    "count looks for m": "count-always-zero",
    "0 for B": "zero-for-blank",
    "raw count": "digit-not-text digit-as-code",
    "x for X": "mine-not-marked",
    "== for =": "result-unused mine-not-marked",
    "floods from digits": "flood-passes-digits",
    "no visited check": "endless-recursion open-cells-revisited",
    "never pops": "queue-never-shrinks",
    "no flood": "no-flood",
    "no final return": "no-return",
    "floods as it counts": "floods-while-counting",
    "count never reset": "count-not-reset",
    "mine falls through": "mine-falls-through",
    "rows as strings": "rows-as-strings",
    "misplaced bracket": "misplaced-bracket",
}
_ONLY_IN = {
    "== for =": ("python", "javascript", "cpp"),
    "no final return": ("python", "javascript"),
    "rows as strings": ("python", "javascript"),
}
# Two faults of one group would be about the same code, and one would hide the other.
_GROUPS = [
    ("count misses a side", "count goes 4 ways", "floods as it counts"),
    ("flood misses a side", "flood goes 4 ways", "no flood", "floods as it counts", "floods from digits"),
    ("no flood", "no visited check", "never pops", "floods as it counts"),
    ("row 0 is off the board", "no lower bounds"),
    ("count stops at one", "count starts at one", "count never reset", "count looks for m"),
    ("0 for B", "raw count"),
    ("x for X", "== for ="),
    ("no final return", "rows as strings"),
]  # fmt: skip
AROUND = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]


@dataclass(frozen=True)
class Program:
    language: str
    traversal: str
    neighbours: str
    bounds: str
    visited: str
    count: str
    digit: str
    mine: str
    click: str
    names: str
    has_a_class: bool
    faults: tuple[str, ...] = ()

    @property
    def text(self):
        return "\n".join(_Writer(self).file()) + "\n"

    @property
    def suffix(self):
        return SUFFIXES[self.language]

    def can_have(self, fault):
        return (
            self.language in _ONLY_IN.get(fault, SUFFIXES)
            and not any(
                fault in group and other in group for group in _GROUPS for other in self.faults
            )
            and replace(self, faults=(*self.faults, fault)).text != self.text
        )

    def is_named_by(self, mistake):
        """Whether a hint names one of the planted faults."""
        return any(mistake in FAULTS[fault].split() for fault in self.faults)


def drawn(rng, faults, language=None):
    """Draw a program with this many faults, or with these."""
    while True:
        choices = {name: rng.choice(options) for name, options in CHOICES.items()}
        program = Program(language or rng.choice(list(SUFFIXES)), **choices)
        for fault in rng.sample(list(FAULTS), faults) if isinstance(faults, int) else faults:
            if not program.can_have(fault):
                break
            program = replace(program, faults=(*program.faults, fault))
        else:
            return program


class _Writer:
    def __init__(self, program):
        self.p, self.has = program, program.faults.__contains__
        self.is_python, self.is_js = program.language == "python", program.language == "javascript"
        self.is_typed = not (self.is_python or self.is_js)
        self.r, self.c, self.i, self.j, self.n = program.names.split()
        self.own = "self." if self.is_python and program.has_a_class else ""
        self.both, self.either = ("and", "or") if self.is_python else ("&&", "||")
        self.eq, self.ne = ("===", "!==") if self.is_js else ("==", "!=")
        self.tables, self.is_recursive = {}, program.traversal == "recursion"
        self.is_merged = self.has("floods as it counts")
        self.counts_apart = program.count != "inline" and not self.is_merged

    def by(self, python, js, java, cpp=None):
        return [python, js, java, java if cpp is None else cpp][
            list(SUFFIXES).index(self.p.language)
        ]

    # Statements, each as a list of lines

    def do(self, code):
        return [code if self.is_python else f"{code};"]

    def let(self, name, value):
        return self.do(f"{self.by('', 'let ', 'int ')}{name} = {value}")

    def under(self, head, body):
        lines = [f"    {line}" for line in body or self.by(["pass"], [], [])]
        return [f"{head}:", *lines] if self.is_python else [f"{head} {{", *lines, "}"]

    def when(self, test, body, otherwise=None, word="if"):
        lines = self.under(f"{word} {test}" if self.is_python else f"{word} ({test})", body)
        if otherwise is None:
            return lines
        return (
            lines + self.under("else", otherwise)
            if self.is_python
            else lines[:-1] + self.under("} else", otherwise)
        )

    def loop(self, name, low, high, body):
        """Loop from `low` to `high`, which is given both as its last value and as one more."""
        if self.is_python:
            return self.under(f"for {name} in range({low}, {high[1]})", body)
        test = f"{name} <= {high[0]}" if self.p.has_a_class else f"{name} < {high[1]}"
        return self.under(
            f"for ({self.by('', 'let', 'int')} {name} = {low}; {test}; {name}++)", body
        )

    def function(self, kind, name, body, parameters=None):
        ints = [f"{'int ' * self.is_typed}{one}" for one in (self.r, self.c)]
        board = self.by("board", "board", "char[][] board", "vector<vector<char>>& board")
        listed = ", ".join(["self"] * bool(self.own) + [board, *(parameters or ints)])
        return self.under(self.by("def", "function", kind) + f" {name}({listed})", body)

    # Expressions

    def symbol(self, letter):
        return f"'{letter}'" if self.is_typed else f'"{letter}"'

    def holds(self, r, c, letter, sign=None):
        return f"board[{r}][{c}] {sign or self.eq} {self.symbol(letter)}"

    def size(self, of):
        return self.by(f"len({of})", f"{of}.length", f"{of}.length", f"(int) {of}.size()")

    def on_board(self, r, c, is_negated=False):
        rows, cols = (
            self.size("board"),
            self.size("board" if self.has("square assumed") else "board[0]"),
        )
        first = ">" if self.has("row 0 is off the board") else ">="
        last = "<=" if self.has("one row too many") else "<"
        tests = [(r, first, 0), (r, last, rows), (c, ">=", 0), (c, "<", cols)]
        tests = tests[1::2] if self.has("no lower bounds") else tests
        if is_negated:
            opposite = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}
            return f" {self.either} ".join(f"{a} {opposite[sign]} {b}" for a, sign, b in tests)
        if self.is_python and len(tests) == 4:
            return f"0 {first.replace('>', '<')} {r} {last} {rows} and 0 <= {c} < {cols}"
        return f" {self.both} ".join(f"{a} {sign} {b}" for a, sign, b in tests)

    def if_inside(self, test, body):
        i, j = self.i, self.j
        if self.p.bounds == "skip":
            skip = self.when(self.on_board(i, j, is_negated=True), self.do("continue"))
            return skip + (self.when(test, body) if test else body)
        inside = (
            f"{self.own}inside(board, {i}, {j})"
            if self.p.bounds == "helper"
            else self.on_board(i, j)
        )
        return self.when(f"{inside} {self.both} {test}" if test else inside, body)

    def table(self, name, values):
        text = str(values) if self.is_python else str(values).replace("(", "[").replace(")", "]")
        text = text.replace("[", "{").replace("]", "}") if self.is_typed else text
        depth = 1 + isinstance(values[0], tuple)
        kind = self.by(
            "", "const ", f"int{'[]' * depth} ", "vector<" * depth + "int" + ">" * depth + " "
        )
        name += "_2" * (self.tables.get(name, (values,))[0] != values)
        self.tables[name] = values, self.do(f"{kind}{name} = {text}")
        return name

    def round_the_cell(self, part, body):
        r, c, i, j, style = self.r, self.c, self.i, self.j, self.p.neighbours
        is_short, is_straight = self.has(f"{part} misses a side"), self.has(f"{part} goes 4 ways")
        steps = [
            (dr, dc)
            for dr, dc in AROUND
            if not ((is_short and dc == 1) or (is_straight and dr and dc))
        ]
        if style == "ranges":
            last = (c, f"{c} + 1") if is_short else (f"{c} + 1", f"{c} + 2")
            return self.loop(
                i, f"{r} - 1", (f"{r} + 1", f"{r} + 2"), self.loop(j, f"{c} - 1", last, body)
            )
        if style == "offsets":
            body = [*self.let(i, f"{r} + dr"), *self.let(j, f"{c} + dc"), *body]
            return self.loop(
                "dr", -1, (1, 2), self.loop("dc", -1, (0, 1) if is_short else (1, 2), body)
            )
        if style == "two tables":
            rows, cols = (
                self.table(name, [step[axis] for step in steps])
                for axis, name in enumerate(["DR", "DC"])
            )
            body = [*self.let(i, f"{r} + {rows}[k]"), *self.let(j, f"{c} + {cols}[k]"), *body]
            return self.loop("k", 0, (len(steps) - 1, len(steps)), body)
        table, (dr, dc) = (
            self.table("STEPS", steps),
            ("d[0]", "d[1]") if self.is_typed else ("dr", "dc"),
        )
        head = self.by(
            "for dr, dc in {}",
            "for (const [dr, dc] of {})",
            "for (int[] d : {})",
            "for (auto& d : {})",
        )
        return self.under(
            head.format(table), [*self.let(i, f"{r} + {dr}"), *self.let(j, f"{c} + {dc}"), *body]
        )

    # The parts of the solution

    @property
    def counter(self):
        return self.own + self.n if self.has("count never reset") else self.n

    def counting(self):
        n, mine = (
            self.counter,
            self.holds(self.i, self.j, "m" if self.has("count looks for m") else "M"),
        )
        start = (
            []
            if self.has("count never reset")
            else self.let(n, int(self.has("count starts at one")))
        )
        add = self.do(
            f"{n} = 1"
            if self.has("count stops at one")
            else self.by(f"{n} += 1", f"{n}++", f"{n}++")
        )
        if self.is_merged:
            going = self.when(self.holds(self.i, self.j, "E"), self.going_on())
            return start + self.round_the_cell(
                "count", self.if_inside("", self.when(mine, add) + going)
            )
        if self.p.count == "sum" and not self.has("count stops at one"):
            adding = self.do(f"{n} += {mine}" if self.is_python else f"{n} += {mine} ? 1 : 0")
            return start + self.round_the_cell("count", self.if_inside("", adding))
        return start + self.round_the_cell("count", self.if_inside(mine, add))

    def going_on(self):
        i, j = self.i, self.j
        if self.is_recursive:
            return self.do(f"{self.own}reveal(board, {i}, {j})")
        return self.do(
            self.by(
                f"todo.append(({i}, {j}))",
                f"todo.push([{i}, {j}])",
                f"todo.add(new int[] {{{i}, {j}}})",
                f"todo.push_back({{{i}, {j}}})",
            )
        )

    @property
    def checks_on_entry(self):
        return self.p.visited == "on entry" or not self.is_recursive

    def flooding(self):
        if self.has("no flood") or self.is_merged:
            return []
        is_checked = self.p.visited == "before going on" and not self.has("no visited check")
        test = self.holds(self.i, self.j, "E") if is_checked else ""
        return self.round_the_cell("flood", self.if_inside(test, self.going_on()))

    def opening(self):
        """Open one cell, and go on to its neighbours."""
        r, c, cell, leave = (
            self.r,
            self.c,
            f"board[{self.r}][{self.c}]",
            self.do("return" if self.is_recursive else "continue"),
        )
        n = self.n if self.counts_apart else self.counter
        lines = self.when(self.holds(r, c, "E", self.ne), leave) * (
            self.checks_on_entry and not self.has("no visited check")
        )
        blank = self.symbol("0" if self.has("0 for B") else "B")
        lines += self.do(f"{cell} = {blank}") * self.is_merged
        lines += (
            self.let(n, f"{self.own}count_mines(board, {r}, {c})")
            if self.counts_apart
            else self.counting()
        )
        digit = self.by(f"str({n})", f"String({n})", f"(char) ('0' + {n})", f"'0' + {n}")
        digit = self.by(n, n, f"(char) {n}", n) if self.has("raw count") else digit
        flood, style = self.flooding(), self.p.digit
        if style in ("if else", "early exit") and not self.has("floods from digits"):
            numbered, rest = self.do(f"{cell} = {digit}"), self.do(f"{cell} = {blank}") + flood
            if style == "if else":
                return lines + self.when(f"{n} > 0", numbered, rest)
            return lines + self.when(f"{n} > 0", numbered + leave) + rest
        face = f"{digit} if {n} else {blank}" if self.is_python else f"{n} > 0 ? {digit} : {blank}"
        if style == "and or" and not self.is_typed:
            face = f"{n} {self.eq} 0 {self.both} {blank} {self.either} {digit}"
        if style == "lookup" and not self.has("raw count") and not self.has("count never reset"):
            face = f'"{blank[1]}123456789"' + self.by(f"[{n}]", f"[{n}]", f".charAt({n})", f"[{n}]")
        going = (
            flood
            if self.has("floods from digits") or not flood
            else self.when(f"{n} {self.eq} 0", flood)
        )
        return lines + self.do(f"{cell} = {face}") + going

    def revealing(self):
        if self.is_recursive:
            return self.opening()
        r, c, is_a_stack = self.r, self.c, self.p.traversal == "stack"
        start = self.by(
            f"todo = deque([({r}, {c})])",
            f"const todo = [[{r}, {c}]]",
            f"Deque<int[]> todo = new ArrayDeque<>(List.of(new int[] {{{r}, {c}}}))",
            f"deque<pair<int, int>> todo = {{{{{r}, {c}}}}}",
        )
        if self.has("never pops"):
            take = self.by("todo[0]", "todo[0]", "todo.peek()", "todo.front()")
        elif is_a_stack:
            take = self.by("todo.pop()", "todo.pop()", "todo.pollLast()", "todo.back()")
        else:
            take = self.by("todo.popleft()", "todo.shift()", "todo.poll()", "todo.front()")
        taking = self.by(
            [f"{r}, {c} = {take}"],
            [f"[{r}, {c}] = {take};"],
            [f"int[] cell = {take};", f"{r} = cell[0];", f"{c} = cell[1];"],
            [f"tie({r}, {c}) = {take};"]
            + [f"todo.pop_{'back' if is_a_stack else 'front'}();"] * (not self.has("never pops")),
        )
        test = self.by("todo", "todo.length > 0", "!todo.isEmpty()", "!todo.empty()")
        return self.do(start) + self.when(test, taking + self.opening(), word="while")

    def clicking(self):
        first, second = (
            ("click[1]", "click[0]") if self.has("click swapped") else ("click[0]", "click[1]")
        )
        lines, (r, c) = [], (first, second)
        if self.p.click == "named":
            r, c = self.r, self.c
            pair = f"{c}, {r}" if self.has("click swapped") else f"{r}, {c}"
            lines = self.do(
                self.by(
                    f"{pair} = click",
                    f"const [{pair}] = click",
                    f"int {r} = {first}, {c} = {second}",
                )
            )
        test = self.holds(r, c, "M")
        if self.has("misplaced bracket"):
            test = f"board[click[0][click[1]]] {self.eq} {self.symbol('M')}"
        mark = self.do(
            f"board[{r}][{c}] {'==' if self.has('== for =') else '='} {self.symbol('x' if self.has('x for X') else 'X')}"
        )
        reveal = self.do(f"{self.own}reveal(board, {r}, {c})")
        answer = "board"
        if self.has("rows as strings"):
            answer = self.by(
                '["".join(row) for row in board]', 'board.map((row) => row.join(""))', ""
            )
        end = [] if self.has("no final return") else self.do(f"return {answer}")
        if self.has("mine falls through") and not self.checks_on_entry:
            return lines + self.when(test, mark) + reveal + end
        if self.p.mine == "else":
            return lines + self.when(test, mark, reveal) + end
        return lines + self.when(test, mark + self.do("return board")) + reveal + end

    def file(self):
        is_shared = self.has("count never reset")
        shared = [f"global {self.n}"] * (is_shared and self.is_python and not self.own)
        kind = self.by("", "", "public char[][]", "vector<vector<char>>")
        click = self.by("click", "click", "int[] click", "vector<int>& click")
        name = "update_board" if self.is_python and not self.own else "updateBoard"
        functions = self.function(kind, name, self.clicking(), [click])
        functions += self.function(
            "void", "reveal", shared * (not self.counts_apart) + self.revealing()
        )
        if self.counts_apart:
            functions += self.function(
                "int", "count_mines", shared + self.counting() + self.do(f"return {self.counter}")
            )
        if self.p.bounds == "helper":
            test = self.do(f"return {self.on_board(self.r, self.c)}")
            functions += self.function(self.by("", "", "boolean", "bool"), "inside", test)
        tables = [line for _, lines in self.tables.values() for line in lines]
        members = self.let(self.n, 0) * is_shared + functions
        if self.is_typed:
            whole = self.under(
                "class Solution", self.by([], [], [], ["public:"]) + tables + members
            )
            return [*whole[:-1], self.by("", "", "}", "};")]
        return tables + (self.under("class Solution", members) if self.own else members)
