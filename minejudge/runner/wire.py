"""How the protocol encodes text and boards. A Python worker shares this, so it imports little."""

TAPE = ".tape"  # In the scratch folder: where a probe writes the steps of a call.
# This and the next two are environment variables that give a worker its limits.
KEPT_BYTES = "MINEJUDGE_KEPT_BYTES"
MAX_STEPS = "MINEJUDGE_MAX_STEPS"
SKIPPED_STEPS = "MINEJUDGE_SKIPPED_STEPS"
HEARTBEAT = 500  # While a probe skips steps, it writes their count at least once in this many.


def escape(text: str) -> bytes:
    """Encode text so that it fits on one line."""
    return text.replace("%", "%25").replace("\n", "%0A").encode(errors="backslashreplace")


def unescape(data: bytes) -> str:
    text = data.decode(errors="replace")
    return text.replace("%0A", "\n").replace("%2F", "/").replace("%25", "%")


def encode_board(rows: "tuple[str, ...] | list[str]") -> bytes:
    escaped = (escape(row.encode(errors="replace").decode()) for row in rows)
    return b"/".join(row.replace(b"/", b"%2F") for row in escaped)


def decode_board(data: bytes) -> tuple[str, ...]:
    if b"%" not in data:
        return tuple(data.decode(errors="replace").split("/"))
    return tuple(map(unescape, data.split(b"/")))


class SupervisorArguments:
    """A supervisor's command line: NAME=VALUE pairs, then `--`, then the program to run."""

    def __init__(self, arguments: list[str]) -> None:
        end = arguments.index("--")
        self._pairs = [argument.split("=", 1) for argument in arguments[:end]]
        self.command = arguments[end + 1 :]

    def all(self, name: str) -> list[str]:
        return [value for key, value in self._pairs if key == name]

    def number(self, name: str) -> int:
        """Return a numeric argument, or 0 if it was not given."""
        return int(next(iter(self.all(name)), 0))
