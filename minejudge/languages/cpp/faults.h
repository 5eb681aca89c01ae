// A fault that can be survived (an index that the library checks, an exception, a full stack) jumps
// back to the main loop, so that hundreds of failing boards need only one process. What the
// sanitizers find ends the process, and the judge reads their report.
#pragma once

#include <cxxabi.h>
#include <execinfo.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <stdexcept>
#include <typeinfo>

#ifdef SANITIZED
#include <sanitizer/common_interface_defs.h>
#endif

#include "channel.h"

namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kLeastStack = 8 * kMegabyte;  // As on LeetCode.
constexpr char kAborted[] = "crashed: Aborted";
constexpr char kOutOfRange[] = "an index is out of range";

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

// libc++ tells which of its checks failed only by what it prints before it aborts.
std::string fault_lines(const std::string& printed) {
  std::string said, words = fault.words;
  if (words == kAborted && printed.find("out of bounds") != std::string::npos) {
    fault.kind = "index";
    words = kOutOfRange;
  }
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
  action.sa_sigaction = [](int, siginfo_t*, void*) { give_up_the_call("other", kAborted); };
  for (int signal : {SIGABRT, SIGILL, SIGTRAP}) sigaction(signal, &action, nullptr);
  std::set_terminate(on_exception);
  backtrace(fault.frames, 1);  // Its first use loads a library, which a handler must not do.
}

}  // namespace

#ifdef SANITIZED
// Called just before undefined behaviour is reported. GCC's sanitizer ignores `log_path` for that,
// so its report would be taken for something that the solution printed.
extern "C" void __ubsan_on_report() {
  std::string path = ".crash." + std::to_string(getpid());
  dup2(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600), STDERR_FILENO);
}
#endif

#if defined(_GLIBCXX_ASSERTIONS) && defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE >= 12
// What libstdc++ calls when one of its checks fails. This takes the place of its own, which aborts.
void std::__glibcxx_assert_fail(const char*, int, const char*, const char* condition) noexcept {
  if (strstr(condition, "size()") || strstr(condition, "_Nm")) {
    give_up_the_call("index", kOutOfRange);
  }
  give_up_the_call("other", "a check of the standard library failed", condition);
}
#endif
