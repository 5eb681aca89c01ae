"""How text and boards are spelt in the protocol. Few imports, as a Python worker shares it."""

TAPE = ".tape"  # In the scratch folder: where a probe writes the steps of a call.
KEPT_BYTES = "MINEJUDGE_KEPT_BYTES"  # These two name the variables that hand a worker its limits.
MOST_STEPS = "MINEJUDGE_MOST_STEPS"


def escape(text: str) -> bytes:
    """Text that fits on one line."""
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


class Orders:
    def __init__(self, arguments: list[str]) -> None:
        end = arguments.index("--")
        self._pairs = [argument.split("=", 1) for argument in arguments[:end]]
        self.command = arguments[end + 1 :]

    def all(self, name: str) -> list[str]:
        return [value for key, value in self._pairs if key == name]

    def number(self, name: str) -> int:
        """0 where it was not given."""
        return int(next(iter(self.all(name)), 0))
