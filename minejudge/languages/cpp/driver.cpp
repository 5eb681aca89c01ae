// The worker for a C++ solution. docs/protocol.md gives what it says.
//
// A fault that can be survived (an index that the library checks, an exception, a full stack) jumps
// back to the main loop, so that hundreds of failing boards need only one process. What the
// sanitizers find ends the process, and the judge reads their report.

#include <cxxabi.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iostream>
#include <new>
#include <stdexcept>
#include <string>
#include <typeinfo>
#include <vector>

#ifdef SANITIZED
#include <sanitizer/common_interface_defs.h>
#endif

using Board = std::vector<std::vector<char>>;
Board minejudge_call(Board& board, std::vector<int>& click);

namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kLargestPage = 1 << 16;
constexpr size_t kLeastStack = 8 * kMegabyte;  // As on LeetCode.
constexpr size_t kMostStack = 2000 * kMegabyte;
constexpr size_t kStackPerCell = 1024;
constexpr size_t kKeptBytes = 2000;
constexpr long kMostLeaked = 100 * kMegabyte;  // A jump frees nothing. Past this, the worker retires.
constexpr double kNoticeable = 2e-4;

int requests_descriptor, replies_descriptor;

// Before any constructor of the solution's, which may print.
__attribute__((constructor(101))) void move_the_channel_away() {
  requests_descriptor = fcntl(0, F_DUPFD_CLOEXEC, 3);
  replies_descriptor = fcntl(1, F_DUPFD_CLOEXEC, 3);
  dup2(open("/dev/null", O_RDONLY), 0);
  dup2(2, 1);
  setvbuf(stdout, nullptr, _IOLBF, 4096);
}

void send(const std::string& text) {
  for (size_t sent = 0; sent < text.size();) {
    ssize_t count = write(replies_descriptor, text.data() + sent, text.size() - sent);
    if (count <= 0) _exit(1);
    sent += static_cast<size_t>(count);
  }
}

void append_escaped(std::string& text, char symbol) {
  if (symbol == '%') text += "%25";
  else if (symbol == '\n') text += "%0A";
  else text += symbol;
}

std::string line(const std::string& word, const std::string& text) {
  std::string said = word + " ";
  for (char symbol : text) append_escaped(said, symbol);
  return said + "\n";
}

std::string board_line(const Board& board) {
  std::string said = "board ";
  for (const auto& row : board) {
    if (&row != &board.front()) said += '/';
    for (char cell : row) {
      if (cell == '/') said += "%2F";
      else append_escaped(said, cell & 0x80 ? '?' : cell);
    }
  }
  return said + "\n";
}

// What was printed since the last time, if anything was.
std::string collect_prints() {
  std::cout.flush();
  fflush(stdout);
  off_t size = lseek(2, 0, SEEK_END);
  if (size <= 0) return "";
  char head[kKeptBytes];
  ssize_t kept = std::max<ssize_t>(0, pread(2, head, sizeof head, 0));
  if (ftruncate(2, 0) != 0) _exit(1);
  return line("printed " + std::to_string(size), std::string(head, static_cast<size_t>(kept)));
}

// Clocks

double seconds_on(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

rusage usage() {
  rusage used;
  getrusage(RUSAGE_SELF, &used);
  return used;
}

long peak_bytes() {
#ifdef __APPLE__
  return usage().ru_maxrss;
#else
  return usage().ru_maxrss * 1024;
#endif
}

// How long this thread has stood in the run queue, where the system tells.
double seconds_waited() {
  double waited = 0;
  if (FILE* file = fopen("/proc/thread-self/schedstat", "r")) {
    if (fscanf(file, "%*f %lf", &waited) != 1) waited = 0;
    fclose(file);
  }
  return waited * 1e-9;
}

// Reads the slower clocks round the work. The caller reads the wall clock, closest to it.
class Meter {
 public:
  std::string report(double wall) const {
    double thread = seconds_on(CLOCK_THREAD_CPUTIME_ID) - thread_;
    double process = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - process_;
    bool blocked = usage().ru_nvcsw != blocks_, shared = process > 1.1 * thread + 1e-4;
    char text[160];
    snprintf(text, sizeof text, "clocks %.9f %.9f %.9f %d %d\n", wall, process,
             std::max(0.0, seconds_waited() - waited_), blocked, shared);
    return text;
  }

 private:
  double waited_ = seconds_waited();
  long blocks_ = usage().ru_nvcsw;
  double process_ = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
  double thread_ = seconds_on(CLOCK_THREAD_CPUTIME_ID);
};

// A fixed piece of work, much like a solution's. Reports are compared through it.
std::string calibrate() {
  constexpr int kSide = 200;
  static std::vector<char> grid(kSide * kSide);
  static std::vector<int> stack(kSide * kSide);
  std::fill(grid.begin(), grid.end(), 0);
  Meter meter;
  double start = seconds_on(CLOCK_MONOTONIC);
  size_t height = 1;
  stack[0] = 0;
  while (height > 0) {
    int cell = stack[--height];
    for (int r = cell / kSide - 1; r <= cell / kSide + 1; r++) {
      for (int c = cell % kSide - 1; c <= cell % kSide + 1; c++) {
        if (r < 0 || r >= kSide || c < 0 || c >= kSide) continue;
        char& seen = grid[static_cast<size_t>(r * kSide + c)];
        if (!seen) stack[height++] = r * kSide + c;
        seen = 1;
      }
    }
  }
  return meter.report(seconds_on(CLOCK_MONOTONIC) - start);
}

// Faults

struct Fault {
  const char* kind;
  char words[400];
  void* frames[48];
  int depth;
} fault;
sigjmp_buf way_back;
volatile sig_atomic_t is_calling = 0;
volatile sig_atomic_t has_overflowed = 0;
uintptr_t stack_top;
size_t stack_size = kLeastStack;

[[noreturn]] void give_up_the_call(const char* kind, const char* what, const char* detail = "") {
  if (!is_calling) _exit(134);
  is_calling = 0;
  fault.kind = kind;
  snprintf(fault.words, sizeof fault.words, "%s%s%s", what, *detail ? ": " : "", detail);
  fault.depth = backtrace(fault.frames, sizeof fault.frames / sizeof *fault.frames);
  siglongjmp(way_back, 1);
}

void on_bad_access(int, siginfo_t* info, void*) {
  uintptr_t below_top = stack_top - reinterpret_cast<uintptr_t>(info->si_addr);
  if (below_top < stack_size + kMegabyte) {
    has_overflowed = true;
    give_up_the_call("stack", "stack overflow: the recursion goes too deep");
  }
  give_up_the_call("other", "crashed: Segmentation fault");
}

// No handler was found, so the stack has not been unwound and still shows the `throw`.
[[noreturn]] void on_exception() {
  static std::string name, what;
  const char* kind = "other";
  const std::type_info* type = abi::__cxa_current_exception_type();
  if (!type) give_up_the_call(kind, "called std::terminate");
  char* readable = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
  name = readable ? readable : type->name();
  free(readable);
  what.clear();
  try {
    throw;
  } catch (const std::exception& error) {
    what = error.what();
    if (dynamic_cast<const std::out_of_range*>(&error)) kind = "index";
    if (dynamic_cast<const std::bad_alloc*>(&error)) kind = "memory";
  } catch (...) {
    name = "threw a value of type " + name;
  }
  give_up_the_call(kind, name.c_str(), what.c_str());
}

// The innermost line of the user's file among the fault's frames, or 0.
int own_line() {
#ifdef SANITIZED
  const std::string own = "users-code.cpp:";
  for (int frame = 0; frame < fault.depth; frame++) {
    char places[2000] = {};  // One for each function inlined there, each ended by a NUL.
    __sanitizer_symbolize_pc(fault.frames[frame], "%s:%l", places, sizeof places - 2);
    for (const char* place = places; *place; place += strlen(place) + 1) {
      if (const char* found = strstr(place, own.c_str())) return atoi(found + own.size());
    }
  }
#endif
  return 0;
}

std::string fault_lines() {
  std::string said, words = fault.words;
  if (int number = own_line()) {
    said = line("line", std::to_string(number));
    words += " (line " + std::to_string(number) + ")";
  }
  return said + line(std::string("fault ") + fault.kind, words);
}

void catch_faults() {
  static char spare_stack[1 << 18];  // The handler cannot run on the stack that overflowed.
  stack_t spare = {};
  spare.ss_sp = spare_stack;
  spare.ss_size = sizeof spare_stack;
  sigaltstack(&spare, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = on_bad_access;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  sigaction(SIGSEGV, &action, nullptr);
  sigaction(SIGBUS, &action, nullptr);
  action.sa_sigaction = [](int, siginfo_t*, void*) { give_up_the_call("other", "crashed: Aborted"); };
  sigaction(SIGABRT, &action, nullptr);
  std::set_terminate(on_exception);
  backtrace(fault.frames, 1);  // Its first use loads a library, which a handler must not do.
}

// Requests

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

void answer_call() {
  read_position();
  Board().swap(answer);
  said.clear();
  if (sigsetjmp(way_back, 0) == 0) {
    double seconds = request[0] == 't' ? call_timed() : call_plainly();
    if (seconds > kNoticeable) {
      said += line("took", std::to_string(seconds)) + line("peak", std::to_string(peak_bytes()));
    }
    send(said + collect_prints() + board_line(answer));
    return;
  }
  static const long peak_at_first = peak_bytes();
  bool retires = peak_bytes() > peak_at_first + kMostLeaked;
  send(collect_prints() + (retires ? "leftovers 1\n" : "") + fault_lines());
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

bool request_is(const char* verb) { return request.compare(0, strlen(verb), verb) == 0; }

// Returns, with the request still in hand, once a board needs a stack of another size.
void* serve(void*) {
  stack_top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  catch_faults();
  do {
    if (request_is("solve ") || request_is("time ")) {
      size_t needed = std::min(kMostStack, kStackPerCell * request.size());
      // After an overflow it has failed for good, so it gets nothing spare and fails sooner.
      size_t enough = std::min(kMostStack, 2 * needed + kMegabyte / 2);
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
      send("ready\n");
    }
  } while (read_request());
  _exit(0);
}

}  // namespace

#if defined(_GLIBCXX_ASSERTIONS) && defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE >= 12
// What libstdc++ calls when one of its checks fails. This takes the place of its own, which aborts.
void std::__glibcxx_assert_fail(const char*, int, const char*, const char* condition) noexcept {
  if (strstr(condition, "size()") || strstr(condition, "_Nm")) {
    give_up_the_call("index", "an index is out of range");
  }
  give_up_the_call("other", "a check of the standard library failed", condition);
}
#endif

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
