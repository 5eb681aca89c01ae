// The worker for a C++ solution. docs/protocol.md describes its messages.

#include <pthread.h>

#include "channel.h"
#include "clocks.h"
#include "faults.h"
#include "tape.h"

Board minejudge_call(Board& board, std::vector<int>& click);

namespace {

constexpr size_t kLargestPage = 1 << 16;
constexpr size_t kMaxStack = 2000 * kMegabyte;
constexpr size_t kStackPerCell = 1024;
constexpr long kMaxLeaked = 100 * kMegabyte;  // A longjmp leaks. Past this, the worker ends.
constexpr double kNoticeable = 2e-4;

// These outlive a jump, which would skip the destructors of locals.
Board board, answer;
std::vector<int> click;
std::string request, said;

void read_position() {
  char* rest = &request[request.find(' ')];
  int row = static_cast<int>(strtol(rest, &rest, 10));
  int col = static_cast<int>(strtol(rest, &rest, 10));
  click = {row, col};
  Board().swap(board);
  for (char* start = rest + 1; *start;) {
    char* end = start + strcspn(start, "/");
    board.emplace_back(start, end);
    start = *end ? end + 1 : end;
  }
  board.shrink_to_fit();  // Spare room would hide a row past the end from the sanitizer.
}

__attribute__((noinline)) double call_plainly() {
  double start = seconds_on(CLOCK_MONOTONIC);
  is_calling = 1;
  answer = minejudge_call(board, click);
  is_calling = 0;
  return seconds_on(CLOCK_MONOTONIC) - start;
}

__attribute__((noinline)) double call_timed() {
  Meter meter;
  double seconds = call_plainly();
  said += meter.report(seconds);
  return seconds;
}

bool request_is(const char* verb) { return request.compare(0, strlen(verb), verb) == 0; }

void answer_call() {
  read_position();
  Board().swap(answer);
  said.clear();
  if (request_is("count ")) probing = Probing::kCounting;
  if (request_is("record ")) {
    probing = Probing::kRecording;
    tape.begin(board);
  }
  // On macOS, only a jump that restores the signal mask leaves the signal stack.
  if (sigsetjmp(way_back, 1) == 0) {
    double seconds = request_is("time ") ? call_timed() : call_plainly();
    if (seconds > kNoticeable) {
      said += line("took", std::to_string(seconds)) + line("peak", std::to_string(peak_bytes()));
    }
    send(said + line_runs() + collect_prints() + board_line(answer));
    return;
  }
  static const long peak_at_first = peak_bytes();
  bool retires = peak_bytes() > peak_at_first + kMaxLeaked;
  std::string printed = collect_prints();
  send(printed + (retires ? "leftovers 1\n" : "") + fault_lines(printed));
  if (retires) _exit(0);
}

bool read_request() {
  static FILE* requests = fdopen(requests_descriptor, "r");
  static char* buffer = nullptr;
  static size_t capacity = 0;
  ssize_t length = getline(&buffer, &capacity, requests);
  if (length > 0) request.assign(buffer, static_cast<size_t>(length - 1));
  return length > 0;
}

// Answers requests. Returns early, with one unanswered, if a board needs another size of stack.
void* serve(void*) {
  stack_top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  catch_faults();
  do {
    if (request_is("solve ") || request_is("time ") || request_is("record ") || request_is("count ")) {
      size_t needed = std::min(kMaxStack, kStackPerCell * request.size());
      // After one overflow the solution has failed, so it gets no spare stack and fails sooner.
      size_t enough = std::min(kMaxStack, 2 * needed + kMegabyte / 2);
      if (needed > stack_size || (has_overflowed && stack_size > 2 * enough)) {
        stack_size = enough;
        stack_t none = {};
        none.ss_flags = SS_DISABLE;
        sigaltstack(&none, nullptr);
        return nullptr;
      }
      answer_call();
    } else if (request_is("calibrate")) {
      send(calibrate() + "done\n");
    } else if (request_is("load")) {
      collect_prints();
      if (reclaim_stdout()) send(line("note", "Its freopen of stdout was undone, so that its prints can be shown."));
      send("ready\n");
    }
  } while (read_request());
  _exit(0);
}

}  // namespace

int main() {
  for (;;) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size / kLargestPage * kLargestPage);
    pthread_attr_setguardsize(&attributes, kMegabyte / 2);
    if (pthread_create(&thread, &attributes, serve, nullptr) != 0) return 1;
    pthread_join(thread, nullptr);
  }
}
