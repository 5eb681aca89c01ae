"""A keeper's command line: `NAME=VALUE ... -- COMMAND ...`."""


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
