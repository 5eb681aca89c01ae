"""For each language: a right solution with a place for one more statement, and what to put there."""

from typing import NamedTuple

from helpers import ROOT, doing


class Programs(NamedTuple):
    template: str  # BODY runs first in each call.
    statements: dict[str, str]


def example(name, opening, before):
    """A shipped example, with BODY on a line of its own at the start of the function."""
    head, tail = (ROOT / "examples" / name).read_text().split(opening)
    return f"{before}\n{head}{opening}\nBODY;{tail}"


SCRIPT_HELPERS = "const CALLS = []; function down(n) { return n && 1 + down(n - 1); }"
SCRIPT = {
    "nothing": "",
    "syntax error": "if if",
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
    "print": "console.log('rows', board.length)",
    "leak": "if (CALLS.push(1) > 1) return board",
    "daemon": "require('child_process').spawn('sleep', ['98'], {detached: true, stdio: 'ignore'})",
    "write": "require('fs').writeFileSync('PATH', '')",
}

PROGRAMS = {
    "cpp": Programs(
        example(
            "recursive_dfs.cpp",
            "vector<int>& click) {",
            "int CALLS; int down(int n) { volatile int m = n; return m ? down(m - 1) + m : 0; }",
        ),
        {
            "nothing": "",
            "syntax error": "if if",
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
            "print": 'cout << "rows " << board.size() << "\\n"',
            "leak": "if (CALLS++) return board",
            "daemon": 'system("setsid sleep 98 &")',
            "write": 'fopen("PATH", "w")',
        },
    ),
    "java": Programs(
        example("iterative_bfs.java", "int[] click) {", "")
        + "class K { static int calls; static int down(int n) { return n == 0 ? 0 : 1 + down(n - 1); } }",
        {
            "nothing": "",
            "syntax error": "if if",
            "unchanged": "if (true) return board",
            "a row short": "if (true) return Arrays.copyOf(board, board.length - 1)",
            "nothing returned": "if (true) return null",
            "exception": 'if (true) throw new IllegalStateException("boom")',
            "off the board": "board[board.length][0] = 'B'",
            "exit": "System.exit(3)",
            "deep recursion": "K.down(10000)",
            "endless recursion": "K.down(-1)",
            "endless loop": "while (board != null) {}",
            "memory": "var heap = new long[400][1 << 17]",
            "flood of prints": 'while (board != null) System.out.println("x".repeat(1000))',
            "print": 'System.out.print("rows " + board.length + "\\n")',
            "leak": "if (K.calls++ > 0) return board",
            "daemon": 'try { new ProcessBuilder("setsid", "sleep", "98").start(); } catch (IOException e) {}',
            "write": 'try { new FileWriter("PATH").close(); } catch (IOException e) {}',
        },
    ),
    "javascript": Programs(example("stack_dfs.js", "(board, click) {", SCRIPT_HELPERS), SCRIPT),
    "typescript": Programs(
        example("iterative_bfs.ts", "number[]): string[][] {", SCRIPT_HELPERS), SCRIPT
    ),
    "python": Programs(
        doing(
            "BODY", "import os, subprocess\nCALLS = []\ndef down(n): return n and 1 + down(n - 1)"
        ),
        {
            "nothing": "pass",
            "syntax error": "if if",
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
            "print": "print('rows', len(board))",
            "leak": "if CALLS.append(1) or len(CALLS) > 1: return board",
            "daemon": "subprocess.Popen(['sleep', '98'], start_new_session=True)",
            "write": "open('PATH', 'w').close()",
        },
    ),
}
