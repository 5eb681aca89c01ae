// Depth first without recursion: an array holds the cells still to visit.
//
// A cell may be pushed by several neighbours; every visit after the first finds it open and moves on.
// The 3x3 block round a cell is clipped to the board once, so no neighbour needs a bounds check.
//
// Time and memory: O(cells opened).
// Weak spot: the repeats make the stack several times longer than the opening is large.

function updateBoard(board, click) {
  if (board[click[0]][click[1]] === "M") board[click[0]][click[1]] = "X";

  const stack = [click];
  while (stack.length > 0) {
    const [row, col] = stack.pop();
    if (board[row][col] !== "E") continue;

    let mines = 0;
    const hidden = [];
    for (let r = Math.max(row - 1, 0); r < Math.min(row + 2, board.length); r++) {
      for (let c = Math.max(col - 1, 0); c < Math.min(col + 2, board[0].length); c++) {
        if (board[r][c] === "M" || board[r][c] === "X") mines++;
        else if (board[r][c] === "E") hidden.push([r, c]);
      }
    }
    board[row][col] = mines > 0 ? String(mines) : "B";
    if (mines === 0) stack.push(...hidden);
  }
  return board;
}
