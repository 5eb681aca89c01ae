// Timing a piece of work by several clocks.
#pragma once

#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

namespace {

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

// How long this thread has waited for a core, or 0 if the system does not tell.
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

}  // namespace
