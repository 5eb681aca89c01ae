"""Which guards this system has, and the message for an action that each one denies."""

from minejudge.runner.system import system

VARIABLE = "MINEJUDGE_GUARDS"  # Tells a worker which guards are on, so that it blames no other.

WORDS = {
    "files": "the judge's file guard lets a solution write in its working folder only",
    "reading": "the judge's file guard keeps a solution to its own files",
    "network": "the judge's network guard allows no TCP",
    "signals": "the judge's signal guard allows no signal to another's process",
    "size": "the judge's file-size guard allows no file that large",
}
_LANDLOCK_VERSIONS = {"files": 1, "network": 4, "signals": 6}


def available() -> list[str]:
    version = system.landlock_version()
    return [name for name, needed in _LANDLOCK_VERSIONS.items() if version >= needed]


def missing() -> tuple[str, ...]:
    return tuple(name for name in _LANDLOCK_VERSIONS if name not in available())
