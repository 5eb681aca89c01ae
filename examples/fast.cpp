// Many cells at once: 16 to a vector to count mines, and a tile of 8x8 to a word to flood.
//
// Three passes. The first marks the blanks, which are hidden cells with no mine beside them. The
// second floods them, tile by tile, and marks each cell that it reaches. The third writes those
// cells. A small opening is done cell by cell instead, so that it does not pay for the passes.
//
// Time: O(cells opened) for a small opening, else O(cells); and the copy that is returned.
// Memory: under half a byte a cell.
// Weak spots: winding paths, which the flood follows one cell at a time within a tile; and GCC
// before version 12, which makes vector instructions only with -O3.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

using std::size_t;
using std::vector;
using Board = vector<vector<char>>;

// Rows, a vector of cells at a time

constexpr size_t LANES = 16;

inline bool is_mine(char cell) { return cell > 'E'; }  // Only M and X come after E.

// All ones or all zeros. `value & mask(test)` is a choice with no branch, which a vector can make.
inline char mask(bool test) { return test ? ~0 : 0; }

// Sets out[c] to rule(c), for `cols` rounded up to whole vectors. The inner loop has a fixed length
// and writes only to a local array, so compilers turn it into any processor's vector instructions.
template <typename Rule>
void fill_row(char* out, size_t cols, Rule rule) {
  for (size_t c = 0; c < cols; c += LANES) {
    char lanes[LANES];
#pragma GCC unroll 1  // Or -O3 unrolls the loop first, and then fails to make vectors of it.
    for (size_t i = 0; i < LANES; i++) lanes[i] = static_cast<char>(rule(c + i));
    std::memcpy(out + c, lanes, LANES);
  }
}

// Calls visit(r, cells, counts) with a copy of each row, and the mines in each cell's 3x3 block.
// Both are padded to whole vectors. The padding is neither hidden nor mined.
template <typename Visit>
void scan(const Board& board, Visit visit) {
  const size_t rows = board.size(), cols = board[0].size();
  const vector<char> no_row(cols + LANES + 2);
  vector<char> above = no_row, here = no_row, below = no_row, in_column = no_row, counts = no_row;
  std::copy_n(board[0].begin(), cols, below.begin());
  for (size_t r = 0; r < rows; r++) {
    above.swap(here);
    here.swap(below);
    std::copy_n((r + 1 < rows ? board[r + 1] : no_row).begin(), cols, below.begin());
    fill_row(&in_column[1], cols, [a = above.data(), h = here.data(), b = below.data()](size_t c) {
      return is_mine(a[c]) + is_mine(h[c]) + is_mine(b[c]);
    });
    fill_row(counts.data(), cols, [mines = in_column.data()](size_t c) {
      return mines[c] + mines[c + 1] + mines[c + 2];
    });
    visit(r, here.data(), counts.data());
  }
}

// Tiles of 8x8 cells: a byte for each column, and in it a bit for each row

using Tile = std::uint64_t;

constexpr int DOWN = 1, ACROSS = 8;  // The shifts that move every cell of a tile one step.
constexpr Tile WHOLE_TILE = ~Tile{0};
constexpr Tile TOP_EDGE = 0x0101010101010101, BOTTOM_EDGE = TOP_EDGE << 7 * DOWN;

inline Tile widened(Tile cells) { return cells | cells << ACROSS | cells >> ACROSS; }

inline Tile heightened(Tile cells) {
  return cells | (cells & ~BOTTOM_EDGE) << DOWN | (cells & ~TOP_EDGE) >> DOWN;
}

// These cells and those `step` away, where a link leads there. A link is kept at its far end.
inline Tile hopped(Tile cells, Tile links, int step) {
  return cells | (cells << step & links) | (cells & links) >> step;
}

// The whole straight runs that these cells lie in, by hops of one, two and four cells.
inline Tile runs_of(Tile cells, Tile links, int step) {
  const Tile links_of_two = links & links << step;
  const Tile links_of_four = links_of_two & links_of_two << 2 * step;
  cells = hopped(cells, links, step);
  cells = hopped(cells, links_of_two, 2 * step);
  return hopped(cells, links_of_four, 4 * step);
}

// The blanks that are joined to these ones within their tile. Straight runs give a head start.
inline Tile joined(Tile cells, Tile blanks) {
  if (blanks == WHOLE_TILE) return blanks;
  const Tile links_down = blanks & blanks << DOWN & ~TOP_EDGE;
  const Tile links_across = blanks & blanks << ACROSS;
  cells = runs_of(cells, links_down, DOWN) | runs_of(cells, links_across, ACROSS);
  for (Tile before = 0; cells != before && cells != blanks;) {
    before = cells;
    cells = heightened(widened(cells)) & blanks;
  }
  return cells;
}

// A set of cells. A frame of empty tiles lies round the board, so no neighbour needs a check.
struct Marks {
  size_t across;
  vector<Tile> tiles;

  Marks(size_t rows, size_t cols)
      : across((cols + 7) / 8 + 2), tiles(across * ((rows + 7) / 8 + 2)) {}

  size_t tile_of(size_t row, size_t col) const { return (row / 8 + 1) * across + col / 8 + 1; }

  // Cell (row, col) is bit_of(row) in bytes_of(row)[col].
  char* bytes_of(size_t row) { return reinterpret_cast<char*>(&tiles[tile_of(row, 0)]); }
  static char bit_of(size_t row) { return static_cast<char>(1 << row % 8); }
};

// Whether a tile's leftmost column is its lowest byte, which depends on the processor.
inline bool is_left_low() {
  const Tile lowest = 1;
  return *reinterpret_cast<const char*>(&lowest) == 1;
}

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
        for (int c = left; c <= right; c++) mines += is_mine(board[r][c]);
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

  // For a click on a blank.
  static void open_large(Board& board, size_t row, size_t col) {
    Marks blanks = find_blanks(board), reached(board.size(), board[0].size());
    reached.bytes_of(row)[col] = Marks::bit_of(row);
    flood(blanks, reached, reached.tile_of(row, col));
    write(board, reached);
  }

  static Marks find_blanks(const Board& board) {
    const size_t cols = board[0].size();
    Marks blanks(board.size(), cols);
    scan(board, [&](size_t r, const char* cells, const char* counts) {
      char* bytes = blanks.bytes_of(r);
      const char bit = Marks::bit_of(r);
      fill_row(bytes, cols, [=](size_t c) {
        const char if_blank = mask(cells[c] == 'E') & mask(counts[c] == 0);
        return bytes[c] | (bit & if_blank);
      });
    });
    return blanks;
  }

  // Takes reached blanks out of `blanks` and reaches their neighbours, until there are none left.
  // A tile is on the stack for as long as it has such a blank.
  static void flood(Marks& blanks, Marks& reached, size_t start) {
    vector<size_t> stack(blanks.tiles.size());
    size_t height = 0;
    stack[height++] = start;
    const auto reach = [&](size_t at, Tile cells) {
      const bool is_on_stack = reached.tiles[at] & blanks.tiles[at];
      if (cells & blanks.tiles[at] && !is_on_stack) stack[height++] = at;
      reached.tiles[at] |= cells;
    };
    const auto reach_up_and_down = [&, across = blanks.across](size_t at, Tile cells) {
      reach(at - across, (cells & TOP_EDGE) << 7 * DOWN);
      reach(at + across, (cells & BOTTOM_EDGE) >> 7 * DOWN);
      reach(at, heightened(cells));
    };
    const int to_high_side = is_left_low() ? 1 : -1;
    while (height > 0) {
      const size_t at = stack[--height];
      const Tile cells = joined(reached.tiles[at] & blanks.tiles[at], blanks.tiles[at]);
      blanks.tiles[at] &= ~cells;
      reach_up_and_down(at, widened(cells));
      reach_up_and_down(at - to_high_side, cells << 7 * ACROSS);
      reach_up_and_down(at + to_high_side, cells >> 7 * ACROSS);
    }
  }

  static void write(Board& board, Marks& reached) {
    const size_t cols = board[0].size();
    scan(board, [&](size_t r, char* cells, const char* counts) {
      const char* bytes = reached.bytes_of(r);
      const char bit = Marks::bit_of(r);
      fill_row(cells, cols, [=](size_t c) {
        const char if_opened = mask(cells[c] == 'E') & mask((bytes[c] & bit) == bit);
        const int face = '0' + counts[c] + (('B' - '0') & mask(counts[c] == 0));
        return cells[c] + ((face - 'E') & if_opened);
      });
      std::copy_n(cells, cols, board[r].data());
    });
  }
};
