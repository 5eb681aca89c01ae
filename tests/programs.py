"""One right solution in each language with braces, and ways to spoil it."""

CPP = """\
class Solution {
public:
    vector<vector<char>> updateBoard(vector<vector<char>>& b, vector<int>& k) {
        if (b[k[0]][k[1]] == 'M') b[k[0]][k[1]] = 'X'; else go(b, k[0], k[1]);
        return b;
    }
    void go(vector<vector<char>>& b, int r, int c) {
        int m = b.size(), n = b[0].size(), mines = 0;
        if (r < 0 || c < 0 || r >= m || c >= n || b[r][c] != 'E') return;
        for (int i = r - 1; i <= r + 1; i++) for (int j = c - 1; j <= c + 1; j++)
            if (i >= 0 && j >= 0 && i < m && j < n && b[i][j] == 'M') mines++;
        b[r][c] = mines ? '0' + mines : 'B';
        if (!mines) for (int i = -1; i < 2; i++) for (int j = -1; j < 2; j++) go(b, r + i, c + j);
    }
};
"""
JAVA = """\
class Solution {
    public char[][] updateBoard(char[][] b, int[] k) {
        if (b[k[0]][k[1]] == 'M') b[k[0]][k[1]] = 'X'; else go(b, k[0], k[1]);
        return b;
    }
    void go(char[][] b, int r, int c) {
        int m = b.length, n = b[0].length, mines = 0;
        if (r < 0 || c < 0 || r >= m || c >= n || b[r][c] != 'E') return;
        for (int i = r - 1; i <= r + 1; i++) for (int j = c - 1; j <= c + 1; j++)
            if (i >= 0 && j >= 0 && i < m && j < n && b[i][j] == 'M') mines++;
        b[r][c] = mines > 0 ? (char) ('0' + mines) : 'B';
        if (mines == 0) for (int i = -1; i < 2; i++) for (int j = -1; j < 2; j++) go(b, r + i, c + j);
    }
}
"""
JS = """\
var updateBoard = function(b, k) {
    if (b[k[0]][k[1]] == 'M') b[k[0]][k[1]] = 'X'; else go(b, k[0], k[1]);
    return b;
};
function go(b, r, c) {
    let m = b.length, n = b[0].length, mines = 0;
    if (r < 0 || c < 0 || r >= m || c >= n || b[r][c] != 'E') return;
    for (let i = r - 1; i <= r + 1; i++) for (let j = c - 1; j <= c + 1; j++)
        if (i >= 0 && j >= 0 && i < m && j < n && b[i][j] == 'M') mines++;
    b[r][c] = mines ? `${mines}` : 'B';
    if (!mines) for (let i = -1; i < 2; i++) for (let j = -1; j < 2; j++) go(b, r + i, c + j);
}
"""
TS = JS.replace(
    "var updateBoard = function(b, k)",
    "function updateBoard(b: string[][], k: number[]): string[][]",
)
CPP_FUNCTIONS = "void go(vector<vector<char>>&, int, int);\n" + CPP.split("public:\n")[
    1
].removesuffix("};\n")
PROSE = "529. Minesweeper :)\n\nIt's a flood (a DFS,\nreally). Time = O(n)\n\n"


def wrong(source):
    return source.replace("'B'", "'0'")
