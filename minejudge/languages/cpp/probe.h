// What an instrumented solution calls. tape.h, in the driver, does the rest.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace minejudge {

using Rows = std::vector<std::vector<char>>;

struct Value {
  const void* at;
  void (*show)(const void* at, std::string& text);
  const Rows* board;  // Where it has the type of one.
};

bool wants_step(int line);
bool is_recording();
void note_enter(const char* function, const char* names, std::initializer_list<Value> values);
void note_step(int line, int column, const char* names, std::initializer_list<Value> values);
void note_leave();
void note_index(const char* axis, const void* grid, int site, long long value);
void show_number(long long number, std::string& text);
void show_symbols(const char* symbols, size_t length, char quote, std::string& text);

constexpr long long kMaxItems = 40;
constexpr std::size_t kLongestValue = 600;

// Only the library's containers are looked into, as the solution's own have methods of its own.
template <class T>
constexpr bool is_standard() {
  return std::string_view(__PRETTY_FUNCTION__).find("T = std::") != std::string_view::npos;
}

template <class T, class = void>
constexpr bool is_range = std::is_array_v<T>;
template <class T>
constexpr bool is_range<T, std::void_t<typename T::const_iterator>> = is_standard<T>();

template <class T, class = void>
constexpr bool is_keyed = false;
template <class T>
constexpr bool is_keyed<T, std::void_t<typename T::key_type>> = true;

template <class T, class = void>
constexpr bool is_adaptor = false;
template <class T>
constexpr bool is_adaptor<T, std::void_t<typename T::container_type>> = is_standard<T>();

template <class T, class = void>
constexpr bool is_tuple = false;
template <class T>
constexpr bool is_tuple<T, std::void_t<decltype(std::tuple_size<T>::value)>> = is_standard<T>();

template <class T, class = void>
constexpr bool is_two_ints = false;
template <class T>
constexpr bool is_two_ints<T, std::void_t<decltype(T{{1 << 20}, {1 << 20}})>> =
    std::is_aggregate_v<T> && sizeof(T) == 2 * sizeof(int);

// A queue or a stack keeps its items in a protected member, which a subclass can reach.
template <class T>
struct Heir : T {
  static const auto& items_of(const T& adaptor) { return adaptor.*&Heir::c; }
};

// Formats a value. One with no data that can be reached, such as a function, adds no text.
template <class T>
void show(const T& value, std::string& text) {
  if constexpr (std::is_same_v<T, bool>) {
    text += value ? "true" : "false";
  } else if constexpr (std::is_same_v<T, char>) {
    show_symbols(&value, 1, '\'', text);
  } else if constexpr (std::is_same_v<T, std::string>) {
    show_symbols(value.data(), value.size(), '"', text);
  } else if constexpr (std::is_unsigned_v<T>) {
    text += std::to_string(static_cast<unsigned long long>(value));
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    show_number(static_cast<long long>(value), text);
  } else if constexpr (std::is_floating_point_v<T>) {
    text += std::to_string(value);
  } else if constexpr (is_range<T>) {
    long long count = 0;
    text += is_keyed<T> ? "{" : "[";
    for (const auto& item : value) {
      if (++count > kMaxItems || text.size() > kLongestValue) continue;
      if (count > 1) text += ", ";
      show(item, text);
    }
    if (count > kMaxItems) {
      show_number(count, text += ", ... ");
      text += " in all";
    }
    text += is_keyed<T> ? "}" : "]";
  } else if constexpr (is_adaptor<T>) {
    show(Heir<T>::items_of(value), text);
  } else if constexpr (is_tuple<T>) {
    const char* before = "(";
    std::apply([&](const auto&... item) { ((show(item, text += before), before = ", "), ...); }, value);
    text += ")";
  } else if constexpr (is_two_ints<T>) {
    const auto& [one, other] = value;
    show(std::tie(one, other), text);
  }
}

template <class T>
Value value_of(const T& variable) {
  if constexpr (std::is_function_v<T> || std::is_volatile_v<T>) {
    return {nullptr, [](const void*, std::string&) {}, nullptr};
  } else {
    auto shown = [](const void* at, std::string& text) { show(*static_cast<const T*>(at), text); };
    return {&variable, shown, nullptr};
  }
}

inline Value value_of(const Rows& rows) {
  Value value = value_of<Rows>(rows);
  value.board = &rows;
  return value;
}

template <class... T>
void step(int line, int column, const char* names, const T&... variables) {
  if (wants_step(line)) note_step(line, column, names, {value_of(variables)...});
}

template <class T>
T index(const char* axis, const void* grid, int site, T value) {
  if constexpr (std::is_integral_v<T>) {
    if (is_recording()) note_index(axis, grid, site, static_cast<long long>(value));
  }
  return value;
}

struct Frame {
  template <class... T>
  Frame(const char* function, const char* names, const T&... parameters) {
    if (is_recording()) note_enter(function, names, {value_of(parameters)...});
  }
  ~Frame() {
    if (is_recording()) note_leave();
  }
};

}  // namespace minejudge
