// Breadth first: a queue spreads the opening outwards, one ring of cells after another.
//
// A cell is marked B as it joins the queue, not as it leaves. Marked any later, it would be queued
// once by each neighbour, and the queue would grow exponentially.
//
// Time: O(cells opened). Memory: O(the widest ring).
// Weak spot: one small object for every cell in the queue.

import java.util.ArrayDeque;
import java.util.Queue;

class Solution {
  private record Cell(int row, int col) {}

  public char[][] updateBoard(char[][] board, int[] click) {
    Cell clicked = new Cell(click[0], click[1]);
    if (board[clicked.row][clicked.col] == 'M') {
      board[clicked.row][clicked.col] = 'X';
    } else if (board[clicked.row][clicked.col] == 'E') {
      open(board, clicked);
    }
    return board;
  }

  private static void open(char[][] board, Cell start) {
    Queue<Cell> queue = new ArrayDeque<>();
    board[start.row][start.col] = 'B';
    queue.add(start);
    while (!queue.isEmpty()) {
      Cell cell = queue.remove();
      int top = Math.max(cell.row - 1, 0);
      int bottom = Math.min(cell.row + 1, board.length - 1);
      int left = Math.max(cell.col - 1, 0);
      int right = Math.min(cell.col + 1, board[0].length - 1);

      int mines = 0;
      for (int r = top; r <= bottom; r++) {
        for (int c = left; c <= right; c++) {
          if (board[r][c] == 'M' || board[r][c] == 'X') {
            mines++;
          }
        }
      }
      if (mines > 0) {
        board[cell.row][cell.col] = (char) ('0' + mines);
        continue;
      }
      for (int r = top; r <= bottom; r++) {
        for (int c = left; c <= right; c++) {
          if (board[r][c] == 'E') {
            board[r][c] = 'B';
            queue.add(new Cell(r, c));
          }
        }
      }
    }
  }
}
