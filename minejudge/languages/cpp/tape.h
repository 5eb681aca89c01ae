// Writes the tape of one call, as docs/protocol.md gives it, or counts the lines that it runs.
#pragma once

#include <cstring>
#include <map>

#include "channel.h"
#include "probe.h"

namespace {

using minejudge::kLongestValue;

struct Watched {
  const Board* board;
  int number;
  int depth;          // Of the frame that saw the board first. The board may not outlive its scope there.
  bool is_parameter;  // Then it lasts as long as that frame.
  Board before;
};

constexpr long kHeartbeat = 500;  // While steps are skipped, their count is written at least this often.

enum class Probing { kOff, kRecording, kCounting };
thread_local Probing probing = Probing::kOff;

struct Tape {
  int descriptor = -1, depth = 0, born = 0;
  long steps_left = 0, skipped = 0, to_skip = 0;
  std::vector<std::pair<std::string, std::string>> calls;  // While skipping: each open one, and its latest step.
  off_t printed = 0;
  Board input;
  std::vector<Watched> boards;
  std::map<std::string, std::string> last;
  std::string said;

  void begin(const Board& board) {
    descriptor = open(".tape", O_WRONLY | O_APPEND);
    steps_left = atol(getenv("MINEJUDGE_MAX_STEPS"));
    to_skip = atol(getenv("MINEJUDGE_SKIPPED_STEPS"));
    input = board;
    watch(&board, true);
  }

  // The board's number, or -1 if it has another shape.
  int watch(const Board* board, bool is_parameter) {
    for (const Watched& each : boards) {
      if (each.board == board) return each.number;
    }
    if (board->size() != input.size() || board->back().size() != input[0].size()) return -1;
    boards.push_back({board, born, depth, is_parameter, input});
    said += "board " + std::to_string(born) + "\n";
    note_writes(boards.back());
    return born++;
  }

  void note_writes(Watched& watched) {
    const Board& now = *watched.board;
    for (size_t r = 0; r < std::min(now.size(), input.size()); r++) {
      if (now[r] == watched.before[r]) continue;
      for (size_t c = 0; c < std::min(now[r].size(), input[r].size()); c++) {
        if (now[r][c] == watched.before[r][c]) continue;
        watched.before[r][c] = now[r][c];
        said += "write " + std::to_string(watched.number) + " " + std::to_string(r) + " " +
                std::to_string(c) + " " + std::to_string(now[r][c] & 0xff) + "\n";
      }
    }
  }

  template <class Test>
  void forget(Test is_gone) {
    auto is_this_frames = [&](const Watched& each) { return each.depth == depth && is_gone(each); };
    boards.erase(std::remove_if(boards.begin(), boards.end(), is_this_frames), boards.end());
  }

  bool is_skipping() const { return skipped < to_skip; }

  void note(std::string event, const char* names, std::initializer_list<minejudge::Value> values) {
    for (Watched& each : boards) note_writes(each);
    if (!is_skipping()) note_prints();
    bool wants_values = !is_skipping() || (event[0] == 'e' && steps_left);
    for (const auto& value : values) {
      std::string name(names, strcspn(names, " ")), text;
      names += name.size() + 1;
      int number = value.board ? watch(value.board, event[0] == 'e') : -1;
      if (!wants_values) continue;
      if (number < 0) value.show(value.at, text);
      text = number < 0 ? text.substr(0, kLongestValue) : "#" + std::to_string(number);
      if (text.empty()) continue;
      event += "\t" + (last[name] == text ? name : name + "=" + text);
      if (!is_skipping()) last[name] = text;
    }
    if (is_skipping()) {
      skip(event + "\n");
    } else {
      said += event + "\n";
    }
    if (!said.empty() && write(descriptor, said.data(), said.size()) < 0) _exit(1);
    said.clear();
  }

  void note_prints() {
    std::cout.flush();
    fflush(stdout);
    if (off_t size = lseek(2, 0, SEEK_END); size != printed) {
      said += "printed " + std::to_string(printed = size) + "\n";
    }
  }

  // Keeps an event off the tape. After the last step to skip, it notes the calls that are open.
  void skip(const std::string& event) {
    if (event[0] == 'e') calls.emplace_back(event, "");
    if (event[0] == 'l') calls.pop_back();
    if (event[0] == 's') calls.back().second = event;
    skipped += event[0] == 's';
    if (!said.empty() || skipped % kHeartbeat == 0) said = "skipped " + std::to_string(skipped) + "\n" + said;
    if (is_skipping() || !steps_left) return;
    for (const auto& [call, step] : calls) said += call + step;
    said += "start\n";
  }
} tape;

std::vector<long> runs;  // By line.

std::string line_runs() {
  std::string said;
  for (size_t number = 0; number < runs.size(); number++) {
    if (runs[number]) said += line("line-time", std::to_string(number) + " " + std::to_string(runs[number]) + " ");
  }
  runs.clear();
  return said;
}

}  // namespace

namespace minejudge {

bool is_recording() { return probing == Probing::kRecording; }

bool wants_step(int line) {
  if (probing == Probing::kCounting) {
    runs.resize(std::max<size_t>(runs.size(), line + 1));
    runs[line]++;
  }
  return is_recording();
}

void note_enter(const char* function, const char* names, std::initializer_list<Value> values) {
  tape.depth++;
  tape.note(std::string("enter ") + function, names, values);
}

void note_step(int line, int column, const char* names, std::initializer_list<Value> values) {
  tape.forget([&](const Watched& each) {
    auto is_it = [&](const Value& value) { return value.board == each.board; };
    return !each.is_parameter && std::none_of(values.begin(), values.end(), is_it);
  });
  if (!tape.is_skipping() && tape.steps_left-- == 0) {
    tape.note("cut", "", {});
    _exit(0);
  }
  tape.note("step " + std::to_string(line) + " " + std::to_string(column), names, values);
}

void note_leave() {
  tape.forget([](const Watched& each) { return !each.is_parameter; });
  tape.note("leave", "", {});
  tape.forget([](const Watched&) { return true; });
  tape.depth--;
}

// It is written at once, as the read that follows may be the program's last.
void note_index(const char* axis, const void* grid, int site, long long value) {
  if (tape.is_skipping()) return;
  for (const Watched& watched : tape.boards) {
    if (watched.board == grid) dprintf(tape.descriptor, "%s %d %d %lld\n", axis, watched.number, site, value);
  }
}

void show_number(long long number, std::string& text) { text += std::to_string(number); }

void show_symbols(const char* symbols, size_t length, char quote, std::string& text) {
  text += quote;
  for (size_t at = 0; at < std::min(length, kLongestValue); at++) {
    bool is_printable = symbols[at] >= ' ' && symbols[at] <= '~';
    char code[8];
    snprintf(code, sizeof code, is_printable ? "%c" : "\\x%02x", symbols[at] & 0xff);
    text += code;
  }
  text += quote;
}

}  // namespace minejudge
