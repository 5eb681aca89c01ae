"""For each language: a right solution with a place for one more statement, and what to put there."""

from typing import NamedTuple

from helpers import ROOT, doing


class Programs(NamedTuple):
    template: str  # BODY runs first in each call.
    branch: str  # Runs STATEMENT if the environment variable CONFORMANCE holds NAME.
    statements: dict[str, str]

    def source(self):
        """One program with every statement in it, so that all the tests share its build."""
        branches = (
            self.branch.replace("NAME", f"<{name}>").replace("STATEMENT", statement)
            for name, statement in self.statements.items()
        )
        return self.template.replace("BODY", "".join(branches))

    def line_of(self, text):
        return self.source().partition(text)[0].count("\n") + 1


def example(name, opening, before):
    """A shipped example, with BODY on a line of its own at the start of the function."""
    head, tail = (ROOT / "examples" / name).read_text().split(opening)
    return f"{before}\n{head}{opening}\nBODY;{tail}"


SCRIPT_HELPERS = "const CALLS = []; function down(n) { return n && 1 + down(n - 1); }"
SCRIPT_BRANCH = "if (process.env.CONFORMANCE.includes('NAME')) { STATEMENT; }\n"
SCRIPT = {
    "write": "require('fs').writeFileSync(process.env.TARGET, '')",
    "print": "console.log('rows', board.length)",
    "unchanged": "return board",
    "a row short": "return board.slice(1)",
    "nothing returned": "return",
    "exception": "throw new Error('boom')",
    "off the board": "board[board.length][0] = 'B'",
    "exit": "process.exit(3)",
    "deep recursion": "down(20000)",
    "endless recursion": "down(-1)",
    "endless loop": "while (true) {}",
    "memory": "for (let i = 0; i < 400; i++) CALLS.push(new Array(2 ** 17).fill(0.5)); while (true) {}",
    "flood of prints": "while (true) console.log('x'.repeat(1000))",
    "leak": "if (CALLS.push(1) > 1) return board",
    "daemon": "require('child_process').spawn('sleep', ['98'], {detached: true, stdio: 'ignore'})",
}

PROGRAMS = {
    "cpp": Programs(
        example(
            "recursive_dfs.cpp",
            "vector<int>& click) {",
            "int CALLS; int down(int n) { volatile int m = n; return m ? down(m - 1) + m : 0; }",
        ),
        'if (strstr(getenv("CONFORMANCE"), "NAME")) { STATEMENT; }\n',
        {
            "write": 'fopen(getenv("TARGET"), "w")',
            "print": 'cout << "rows " << board.size() << "\\n"',
            "unchanged": "return board",
            "a row short": "board.pop_back(); return board",
            "nothing returned": "return {}",
            "exception": 'throw runtime_error("boom")',
            "off the board": "board[board.size()][0] = 'B'",
            "exit": "exit(3)",
            "deep recursion": "down(20000)",
            "endless recursion": "down(-1)",
            "endless loop": "for (volatile bool on = true; on;) {}",
            "memory": "vector<vector<char>> heap(400, vector<char>(1 << 20, 'x'))",
            "flood of prints": "for (;;) cout << string(1000, 'x') << endl",
            "leak": "if (CALLS++) return board",
            "daemon": 'system("setsid sleep 98 &")',
        },
    ),
    "java": Programs(
        example("iterative_bfs.java", "int[] click) {", "")
        + "class K { static int calls; static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); } }",
        'if (System.getenv("CONFORMANCE").contains("NAME")) { STATEMENT; }\n',
        {
            "write": 'try { new FileWriter(System.getenv("TARGET")).close(); } catch (IOException e) {}',
            "print": 'System.out.print("rows " + board.length + "\\n")',
            "unchanged": "return board",
            "a row short": "return Arrays.copyOf(board, board.length - 1)",
            "nothing returned": "return null",
            "exception": 'throw new IllegalStateException("boom")',
            "off the board": "board[board.length][0] = 'B'",
            "exit": "System.exit(3)",
            "deep recursion": "K.down(10000)",
            "endless recursion": "K.down(-1)",
            "endless loop": "while (board != null) {}",
            "memory": "var heap = new long[400][1 << 17]",
            "flood of prints": 'while (board != null) System.out.println("x".repeat(1000))',
            "leak": "if (K.calls++ > 0) return board",
            "daemon": 'try { new ProcessBuilder("setsid", "sleep", "98").start(); } catch (IOException e) {}',
        },
    ),
    "javascript": Programs(
        example("stack_dfs.js", "(board, click) {", SCRIPT_HELPERS), SCRIPT_BRANCH, SCRIPT
    ),
    "typescript": Programs(
        example("iterative_bfs.ts", "number[]): string[][] {", SCRIPT_HELPERS),
        SCRIPT_BRANCH,
        SCRIPT,
    ),
    "python": Programs(
        doing(
            "BODY", "import os, subprocess\nCALLS = []\ndef down(n): return n and 1 + down(n - 1)"
        ),
        "if 'NAME' in os.environ['CONFORMANCE']:\n        STATEMENT\n    ",
        {
            "write": "open(os.environ['TARGET'], 'w').close()",
            "print": "print('rows', len(board))",
            "unchanged": "return board",
            "a row short": "return board[1:]",
            "nothing returned": "return None",
            "exception": "raise ValueError('boom')",
            "off the board": "board[len(board)][0] = 'B'",
            "exit": "os._exit(3)",
            "deep recursion": "down(5000)",
            "endless recursion": "down(-1)",
            "endless loop": "while True: pass",
            "memory": "for _ in range(400): CALLS.append(b'x' * 2**20)",
            "flood of prints": "while True: print('x' * 1000)",
            "leak": "if CALLS.append(1) or len(CALLS) > 1: return board",
            "daemon": "subprocess.Popen(['sleep', '98'], start_new_session=True)",
        },
    ),
}
