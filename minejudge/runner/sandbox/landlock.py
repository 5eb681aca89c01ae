"""Landlock through ctypes, because its package on PyPI covers files only."""

import ctypes
import os
import struct
from collections.abc import Iterator

libc = ctypes.CDLL(None, use_errno=True)

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
ASK_VERSION = PATH_BENEATH = 1
PR_SET_NO_NEW_PRIVS = 38

WRITE_FILE = 1 << 1
READ_FILE = 1 << 2
READ_FOLDER = 1 << 3
REMOVE_AND_MAKE = 0x1FF0
REFER = 1 << 13
TRUNCATE = 1 << 14
FILE_RIGHTS = WRITE_FILE | READ_FILE | TRUNCATE  # The others apply to folders only.
BIND_AND_CONNECT_TCP = 0b11
SIGNALS_AND_ABSTRACT_SOCKETS = 0b11

SHARED_MEMORY = "/dev/shm"  # Locks between processes are files here, so process pools need it.
SYSTEM_FOLDERS = (
    *("/bin", "/etc", "/lib", "/lib32", "/lib64", "/nix", "/proc", "/sbin", "/sys", "/usr"),
    *("/dev/random", "/dev/urandom", "/dev/zero"),
)


def version() -> int:
    """Return the kernel's Landlock ABI version, or 0 if it has none."""
    return max(0, int(libc.syscall(CREATE_RULESET, None, ctypes.c_size_t(0), ASK_VERSION)))


def restrict(scratch: str, needs: list[str], secrets: list[str]) -> None:
    """Deny writes outside `scratch`, TCP, and signals to outsiders, as far as the kernel can.

    With any `secrets`, only the system's folders and `needs` can be read, less those secrets.
    """
    abi = version()
    if not abi:
        return
    guarded = WRITE_FILE | REMOVE_AND_MAKE
    if abi >= 2:
        guarded |= REFER
    if abi >= 3:
        guarded |= TRUNCATE
    if secrets:
        guarded |= READ_FILE | READ_FOLDER
    tcp = BIND_AND_CONNECT_TCP if abi >= 4 else 0
    scopes = SIGNALS_AND_ABSTRACT_SOCKETS if abi >= 6 else 0
    handled = struct.pack("=QQQ", guarded, tcp, scopes)
    ruleset = _checked(libc.syscall(CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0))

    _allow(ruleset, scratch, guarded)
    _allow(ruleset, os.devnull, guarded)
    _allow(ruleset, SHARED_MEMORY, guarded & ~READ_FOLDER)
    if secrets:
        for root in [*SYSTEM_FOLDERS, *needs]:
            for path, rights in _readable_parts(os.path.realpath(root), secrets):
                _allow(ruleset, path, rights)
    _checked(libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    _checked(libc.syscall(RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)


def _readable_parts(path: str, secrets: list[str]) -> Iterator[tuple[str, int]]:
    """Landlock can only allow, so a folder with a secret in it is allowed piece by piece."""
    if path in secrets:
        return
    if not any(secret.startswith(path.rstrip("/") + "/") for secret in secrets):
        yield path, READ_FILE | READ_FOLDER
        return
    yield path, READ_FOLDER  # Imports need the names, which give no content away.
    for entry in os.scandir(path):
        if not entry.is_symlink():
            yield from _readable_parts(entry.path, secrets)


def _allow(ruleset: int, path: str, rights: int) -> None:
    if not os.path.exists(path):
        return
    if not os.path.isdir(path):
        rights &= FILE_RIGHTS
    beneath = os.open(path, os.O_PATH)
    rule = struct.pack("=Qi", rights, beneath)
    _checked(libc.syscall(ADD_RULE, ruleset, PATH_BENEATH, rule, 0))
    os.close(beneath)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(f"Landlock refused: {os.strerror(ctypes.get_errno())}")
    return result
