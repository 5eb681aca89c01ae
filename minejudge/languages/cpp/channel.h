// The driver's lines to the judge, and what the solution prints.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

using Board = std::vector<std::vector<char>>;

namespace {

int requests_descriptor, replies_descriptor;

void send(const std::string& text) {
  for (size_t sent = 0; sent < text.size();) {
    ssize_t count = write(replies_descriptor, text.data() + sent, text.size() - sent);
    if (count <= 0) _exit(1);
    sent += static_cast<size_t>(count);
  }
}

bool move_the_channel_away() {
  requests_descriptor = fcntl(0, F_DUPFD_CLOEXEC, 3);
  replies_descriptor = fcntl(1, F_DUPFD_CLOEXEC, 3);
  dup2(open("/dev/null", O_RDONLY), 0);
  dup2(2, 1);
  setvbuf(stdout, nullptr, _IOLBF, 4096);
  send("loading 0\n");
  return true;
}

// This runs before any constructor of the solution's, which may print, because the driver is linked
// or included first. A constructor with a priority would be surer, but GCC on macOS has none.
[[maybe_unused]] const bool is_channel_moved = move_the_channel_away();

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

// Undoes a `freopen` of stdout, as contest templates have. Returns whether there was one.
[[maybe_unused]] bool reclaim_stdout() {
  struct stat out, err;
  if (fstat(1, &out) != 0 || fstat(2, &err) != 0 || out.st_ino == err.st_ino) return false;
  return dup2(2, 1) == 1;
}

// What was printed since the last time, if anything was.
std::string collect_prints() {
  std::cout.flush();
  fflush(stdout);
  off_t size = lseek(2, 0, SEEK_END);
  if (size <= 0) return "";
  std::string head(std::min<size_t>(size, atol(getenv("MINEJUDGE_KEPT_BYTES"))), '\0');
  head.resize(std::max<ssize_t>(0, pread(2, head.data(), head.size(), 0)));
  if (ftruncate(2, 0) != 0) _exit(1);
  return line("printed " + std::to_string(size), head);
}

}  // namespace
