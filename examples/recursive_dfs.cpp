// The textbook recursion: count the mines beside a cell; write the digit, or write B and recurse.
//
// Writing a cell is also what marks it as visited, so no other bookkeeping is needed.
//
// Time and memory: O(cells opened), the memory all on the call stack.
// Weak spot: that stack. An empty 1000x1000 board goes a million calls deep.

#include <algorithm>
#include <vector>

using std::vector;

class Solution {
 public:
  vector<vector<char>> updateBoard(vector<vector<char>>& board, vector<int>& click) {
    char& clicked = board[click[0]][click[1]];
    if (clicked == 'M') {
      clicked = 'X';
    } else if (clicked == 'E') {
      reveal(board, click[0], click[1]);
    }
    return board;
  }

 private:
  static void reveal(vector<vector<char>>& board, int row, int col) {
    const int top = std::max(row - 1, 0), bottom = std::min<int>(row + 1, board.size() - 1);
    const int left = std::max(col - 1, 0), right = std::min<int>(col + 1, board[0].size() - 1);

    int mines = 0;
    for (int r = top; r <= bottom; r++) {
      for (int c = left; c <= right; c++) {
        if (board[r][c] == 'M' || board[r][c] == 'X') mines++;
      }
    }
    if (mines > 0) {
      board[row][col] = static_cast<char>('0' + mines);
      return;
    }
    board[row][col] = 'B';
    for (int r = top; r <= bottom; r++) {
      for (int c = left; c <= right; c++) {
        if (board[r][c] == 'E') reveal(board, r, c);
      }
    }
  }
};
