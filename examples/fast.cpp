// Whole words of cells at once: one 64-bit word holds a tile of 8x8 cells, a bit for each.
//
// Three passes. The first turns the board into tiles of mines and of hidden cells; shifts then mark
// the blanks, which are hidden cells with no mine beside them. The second floods the blanks, tile
// by tile. The third writes the opening, eight cells at a time. A small opening is done cell by
// cell instead, so that it does not pay for the board.
//
// Time: O(cells opened) for a small opening, else O(cells). Memory: about half a byte a cell.
// Weak spot: narrow corridors, which bring the flood back to each tile several times.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

using std::vector;
using Board = vector<vector<char>>;
using Word = std::uint64_t;

// Eight cells, a byte each, the leftmost in the lowest byte

constexpr Word EACH_BYTE = 0x0101010101010101;

inline Word in_reading_order(Word cells) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  return __builtin_bswap64(cells);
#else
  return cells;
#endif
}

// Past the end of the row, the cells read as zero and are not written.
struct Row {
  char* cells;
  size_t size;

  explicit Row(vector<char>& row) : cells(row.data()), size(row.size()) {}

  Word load(size_t col) const {
    Word eight = 0;
    if (col + 8 > size) {
      for (size_t c = size; c > col; c--) eight = eight << 8 | static_cast<Word>(cells[c - 1]);
      return eight;
    }
    std::memcpy(&eight, cells + col, 8);
    return in_reading_order(eight);
  }

  void store(size_t col, Word eight) const {
    if (col + 8 > size) {
      for (size_t c = col; c < size; c++, eight >>= 8) cells[c] = static_cast<char>(eight);
      return;
    }
    eight = in_reading_order(eight);
    std::memcpy(cells + col, &eight, 8);
  }
};

// Of the symbols with bit 6, only M and X have bit 3, and only E has bit 2 without bit 3.
inline Word are_mines(Word cells) { return (cells >> 6) & (cells >> 3) & EACH_BYTE; }
inline Word are_hidden(Word cells) { return (cells >> 6) & (cells >> 2) & ~(cells >> 3) & EACH_BYTE; }

// Between eight bytes that are 0 or 1, and eight bits. Each product moves all eight at once.
inline Word to_bits(Word flags) { return flags * 0x0102040810204080 >> 56; }
inline Word to_flags(Word bits) {
  Word one_bit_each = (bits & 0xFF) * EACH_BYTE & 0x8040201008040201;
  return (one_bit_each + 0x7F * EACH_BYTE) >> 7 & EACH_BYTE;
}

// Tiles: bit 8 * row + col of a word

constexpr Word LEFT_EDGE = EACH_BYTE, RIGHT_EDGE = EACH_BYTE << 7;

inline Word widened(Word tile) { return tile | (tile & ~RIGHT_EDGE) << 1 | (tile & ~LEFT_EDGE) >> 1; }
inline Word heightened(Word tile) { return tile | tile << 8 | tile >> 8; }

// A set of cells. A frame of empty tiles lies round the board, so no neighbour needs a check.
struct Tiles {
  size_t across;
  vector<Word> words;

  Tiles(size_t rows, size_t cols) : across((cols + 7) / 8 + 2), words(across * ((rows + 7) / 8 + 2)) {}

  size_t index(size_t row, size_t col) const { return (row / 8 + 1) * across + col / 8 + 1; }

  // These cells and all their neighbours.
  Tiles grown() const {
    Tiles wide = *this, both = *this;
    for (size_t at = 1; at + 1 < words.size(); at++) {
      Word from_the_sides = (words[at - 1] & RIGHT_EDGE) >> 7 | (words[at + 1] & LEFT_EDGE) << 7;
      wide.words[at] = widened(words[at]) | from_the_sides;
    }
    for (size_t at = across; at + across < words.size(); at++) {
      Word from_above_and_below = wide.words[at - across] >> 56 | wide.words[at + across] << 56;
      both.words[at] = heightened(wide.words[at]) | from_above_and_below;
    }
    return both;
  }
};

class Solution {
 public:
  vector<vector<char>> updateBoard(vector<vector<char>>& board, vector<int>& click) {
    char& clicked = board[click[0]][click[1]];
    if (clicked == 'M') {
      clicked = 'X';
    } else if (clicked == 'E' && !open_small(board, click[0], click[1])) {
      open_large(board, click[0], click[1]);
    }
    return board;
  }

 private:
  // Go cell by cell; but undo it all and return false if the opening proves to be large.
  static bool open_small(Board& board, int row, int col) {
    const int rows = board.size(), cols = board[0].size();
    const size_t allowance = 16 + board.size() * board[0].size() / 400;
    vector<std::pair<int, int>> opened = {{row, col}};
    board[row][col] = 'B';
    for (size_t next = 0; next < opened.size(); next++) {
      if (opened.size() > allowance) {
        for (auto [r, c] : opened) board[r][c] = 'E';
        return false;
      }
      const auto [here_r, here_c] = opened[next];
      const int top = std::max(here_r - 1, 0), bottom = std::min(here_r + 1, rows - 1);
      const int left = std::max(here_c - 1, 0), right = std::min(here_c + 1, cols - 1);
      int mines = 0;
      for (int r = top; r <= bottom; r++) {
        for (int c = left; c <= right; c++) mines += board[r][c] == 'M' || board[r][c] == 'X';
      }
      if (mines > 0) {
        board[here_r][here_c] = static_cast<char>('0' + mines);
        continue;
      }
      for (int r = top; r <= bottom; r++) {
        for (int c = left; c <= right; c++) {
          if (board[r][c] != 'E') continue;
          board[r][c] = 'B';
          opened.emplace_back(r, c);
        }
      }
    }
    return true;
  }

  static void open_large(Board& board, size_t row, size_t col) {
    const size_t rows = board.size(), cols = board[0].size();
    Tiles mines(rows, cols), blanks(rows, cols);
    for (size_t r = 0; r < rows; r++) {
      const Row here(board[r]);
      const size_t shift = 8 * (r % 8);
      Word* mine_tiles = &mines.words[mines.index(r, 0)];
      Word* blank_tiles = &blanks.words[blanks.index(r, 0)];
      for (size_t c = 0; c < cols; c += 8) {
        const Word cells = here.load(c);
        mine_tiles[c / 8] |= to_bits(are_mines(cells)) << shift;
        blank_tiles[c / 8] |= to_bits(are_hidden(cells)) << shift;
      }
    }
    const Tiles beside_mines = mines.grown();
    for (size_t at = 0; at < blanks.words.size(); at++) blanks.words[at] &= ~beside_mines.words[at];

    Tiles flooded(rows, cols);
    flood(blanks, flooded, blanks.index(row, col), Word{1} << (8 * (row % 8) + col % 8));
    write(board, flooded);
  }

  // Moves the blanks that are joined to `seed`, in the tile `start`, over to `flooded`.
  static void flood(Tiles& blanks, Tiles& flooded, size_t start, Word seed) {
    vector<std::pair<size_t, Word>> stack = {{start, seed}};
    auto reach = [&](size_t at, Word cells) {
      if (cells & blanks.words[at]) stack.emplace_back(at, cells);
    };
    while (!stack.empty()) {
      auto [at, cells] = stack.back();
      stack.pop_back();
      const Word open = blanks.words[at];
      cells &= open;
      if (cells == 0) continue;
      for (Word before = 0; cells != before && cells != open;) {
        before = cells;
        cells = heightened(widened(cells)) & open;
      }
      blanks.words[at] ^= cells;
      flooded.words[at] |= cells;

      // What these cells touch in the tiles to the left and right, and then above and below.
      const Word beside[] = {(cells & LEFT_EDGE) << 7, widened(cells), (cells & RIGHT_EDGE) >> 7};
      for (size_t side = 0; side < 3; side++) {
        if (beside[side] == 0) continue;
        reach(at + side - 1 - blanks.across, beside[side] << 56);
        reach(at + side - 1 + blanks.across, beside[side] >> 56);
        reach(at + side - 1, heightened(beside[side]));
      }
    }
  }

  // The opening is the flooded blanks and the hidden cells next to them.
  static void write(Board& board, const Tiles& flooded) {
    const Tiles reached = flooded.grown();
    const size_t rows = board.size(), cols = board[0].size();
    vector<char> no_row(cols, 'B');
    for (size_t r = 0; r < rows; r++) {
      const Row above(r > 0 ? board[r - 1] : no_row), below(r + 1 < rows ? board[r + 1] : no_row);
      const Row here(board[r]);
      const size_t shift = 8 * (r % 8);
      const Word* flooded_tiles = &flooded.words[flooded.index(r, 0)];
      const Word* reached_tiles = &reached.words[reached.index(r, 0)];

      // The mines in each column of these three rows: for the last eight cells, these and the next.
      Word before = 0, columns = mines_in_columns(above, here, below, 0);
      for (size_t c = 0; c < cols; c += 8) {
        const Word after = mines_in_columns(above, here, below, c + 8), cells = here.load(c);
        const Word counts = columns + (columns << 8 | before >> 56) + (columns >> 8 | after << 56);
        const Word are_blank = to_flags(flooded_tiles[c / 8] >> shift);
        const Word faces = counts + '0' * EACH_BYTE + ('B' - '0') * are_blank;
        const Word opens = 0xFF * (to_flags(reached_tiles[c / 8] >> shift) & are_hidden(cells));
        here.store(c, (faces & opens) | (cells & ~opens));
        before = std::exchange(columns, after);
      }
    }
  }

  static Word mines_in_columns(Row above, Row here, Row below, size_t col) {
    return are_mines(above.load(col)) + are_mines(here.load(col)) + are_mines(below.load(col));
  }
};
