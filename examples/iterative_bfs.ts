// Breadth first, ring by ring: the hidden neighbours of one ring's blanks are the next ring.
//
// A cell is marked B as it joins a ring, so that no second neighbour adds it again.
//
// Time: O(cells opened). Memory: O(the widest ring).
// Weak spot: a new array of neighbours for every cell.

type Cell = [row: number, col: number];

function updateBoard(board: string[][], click: number[]): string[][] {
  const [row, col] = click;
  if (board[row][col] === "M") board[row][col] = "X";
  if (board[row][col] !== "E") return board;

  board[row][col] = "B";
  for (let ring: Cell[] = [[row, col]]; ring.length > 0; ) {
    ring = ring.flatMap((cell) => open(board, cell));
  }
  return board;
}

/** Writes the cell's digit, if it has one. Otherwise marks its hidden neighbours and returns them. */
function open(board: string[][], [row, col]: Cell): Cell[] {
  const hidden: Cell[] = [];
  let mines = 0;
  for (let r = Math.max(row - 1, 0); r < Math.min(row + 2, board.length); r++) {
    for (let c = Math.max(col - 1, 0); c < Math.min(col + 2, board[0].length); c++) {
      if (board[r][c] === "M" || board[r][c] === "X") mines++;
      else if (board[r][c] === "E") hidden.push([r, c]);
    }
  }
  if (mines > 0) {
    board[row][col] = String(mines);
    return [];
  }
  for (const [r, c] of hidden) board[r][c] = "B";
  return hidden;
}
