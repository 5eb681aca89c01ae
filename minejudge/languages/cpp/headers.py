"""The standard headers, which LeetCode includes for every solution.

All of them take three times as long to compile as the few that a file uses. So those whose names
it mentions are tried first, and all of them only if that fails.
"""

import re
from collections.abc import Sequence

ALWAYS = ("cctype", "climits", "cstdint", "cstdio", "cstdlib", "cstring", "utility", "vector")
BY_NAMES = {
    "algorithm": "algorithm min max sort find find_if fill count count_if reverse any_of all_of "
    "none_of for_each copy transform clamp replace unique remove lower_bound ranges",
    "array": "array",
    "bitset": "bitset",
    "cassert": "assert",
    "cmath": "abs pow sqrt floor ceil fabs",
    "deque": "deque",
    "functional": "function hash greater bind ref",
    "iostream": "cout cin cerr clog endl ios ios_base ostream",
    "limits": "numeric_limits",
    "list": "list",
    "map": "map multimap",
    "memory": "unique_ptr shared_ptr make_unique make_shared",
    "numeric": "accumulate iota gcd __gcd",
    "optional": "optional",
    "queue": "queue priority_queue",
    "ranges": "views ranges",
    "set": "set multiset",
    "sstream": "stringstream istringstream ostringstream",
    "stack": "stack",
    "stdexcept": "runtime_error logic_error out_of_range invalid_argument",
    "string": "string to_string stoi string_view",
    "tuple": "tuple tie make_tuple",
    "unordered_map": "unordered_map",
    "unordered_set": "unordered_set",
}
SELDOM = (
    "any atomic barrier bit cfloat charconv chrono cinttypes compare complex concepts "
    "condition_variable coroutine csetjmp csignal cstdarg cstddef ctime cwchar exception expected "
    "filesystem flat_map flat_set format forward_list fstream future generator iomanip iterator "
    "latch locale mdspan memory_resource mutex numbers print random ratio regex semaphore "
    "shared_mutex source_location span string_view thread type_traits typeindex valarray variant"
)
EVERYTHING = (*ALWAYS, *BY_NAMES, *SELDOM.split())


def mentioned(text: str) -> list[str]:
    words = set(re.findall(r"\w+", text))
    return [*ALWAYS, *(name for name, names in BY_NAMES.items() if words & set(names.split()))]


def is_standard(name: str) -> bool:
    """C's headers, such as `stdio.h`, are C++'s too."""
    return (
        name in (*EVERYTHING, "bits/stdc++.h") or "." not in name or f"c{name[:-2]}" in EVERYTHING
    )


def including(headers: Sequence[str]) -> str:
    return "".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in headers)
