// The worker that screens repairs. Each version runs in a process of its own, so that a crash or a
// stray write costs only that version. docs/protocol.md describes its messages.
#pragma once

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <cstring>

#include "channel.h"

namespace minejudge {

using Click = std::vector<int>;
using Solve = Board (*)(Board&, Click&);

constexpr long kTicksPerCell = 300;
constexpr long kSpareTicks = 20000;
constexpr rlim_t kMaxBytes = 1 << 27;

inline Solve versions[4096];
inline long ticks_left = 1000000;  // At first, for the constructors of globals.

inline void tick() {
  if (--ticks_left < 0) _exit(0);
}

inline bool enrol(size_t number, Solve solve) { return (versions[number] = solve); }

inline Board board_in(char* text) {
  Board board;
  for (char* start = text; *start;) {
    char* end = start + strcspn(start, "/");
    board.emplace_back(start, end);
    start = *end ? end + 1 : end;
  }
  return board;
}

struct Question {
  Click click;
  Board board, expected;
};

inline std::vector<Question> read_questions() {
  std::vector<Question> questions;
  FILE* file = fopen(".boards", "r");
  char board[2048], expected[2048];
  for (int row, col; fscanf(file, "%d %d %2047s %2047s", &row, &col, board, expected) == 4;) {
    questions.push_back({{row, col}, board_in(board), board_in(expected)});
  }
  return questions;
}

[[noreturn]] inline void answer(Solve solve, std::vector<Question>& questions, char* numbers, long* passed) {
  rlimit memory = {kMaxBytes, kMaxBytes}, none = {0, 0};
  setrlimit(RLIMIT_DATA, &memory);
  setrlimit(RLIMIT_CORE, &none);
  dup2(open("/dev/null", O_WRONLY), 1);
  dup2(1, 2);
  for (; *numbers == ' ' || *numbers == ','; ++*passed) {
    bool is_the_ticket = *numbers == ' ' && *passed > 0;
    if (is_the_ticket) break;
    Question question = questions[strtoul(numbers + 1, &numbers, 10)];
    ticks_left = kSpareTicks + kTicksPerCell * static_cast<long>(question.board.size() * question.board[0].size());
    if (solve(question.board, question.click) != question.expected) break;
  }
  _exit(0);
}

}  // namespace minejudge

int main() {
  auto questions = minejudge::read_questions();
  auto* passed = static_cast<long*>(mmap(nullptr, sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0));
  FILE* requests = fdopen(requests_descriptor, "r");
  char* request = nullptr;
  for (size_t capacity = 0; getline(&request, &capacity, requests) > 0;) {
    if (strncmp(request, "load", 4) == 0) send("ready\n");
    if (strncmp(request, "try ", 4) != 0) continue;
    *passed = 0;
    pid_t child = fork();
    if (child < 0) return 1;
    if (child == 0) minejudge::answer(minejudge::versions[atoi(strrchr(request, ' '))], questions, request + 3, passed);
    waitpid(child, nullptr, 0);
    send(line("passed", std::to_string(*passed)) + "done\n");
  }
  _exit(0);
}
