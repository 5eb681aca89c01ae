"""Landlock through ctypes, because its package on PyPI covers files only."""

import ctypes
import os
import struct

libc = ctypes.CDLL(None)

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
PR_SET_NO_NEW_PRIVS = 38
WRITE_FILE, REMOVE_AND_MAKE, REFER, TRUNCATE = 1 << 1, 0x1FF0, 1 << 13, 1 << 14
BIND_AND_CONNECT_TCP = 0b11
SIGNALS_AND_ABSTRACT_SOCKETS = 0b11


def version() -> int:
    """The kernel's Landlock ABI version, or 0 where it has none."""
    return max(0, int(libc.syscall(CREATE_RULESET, None, ctypes.c_size_t(0), 1)))


def restrict(scratch: str) -> None:
    """Deny writes outside `scratch`, TCP, and signals to outsiders, as far as the kernel can.

    Threads started before this call would stay free, so it must come first.
    """
    abi = version()
    writes = WRITE_FILE | REMOVE_AND_MAKE | REFER * (abi >= 2) | TRUNCATE * (abi >= 3)
    tcp, scopes = BIND_AND_CONNECT_TCP * (abi >= 4), SIGNALS_AND_ABSTRACT_SOCKETS * (abi >= 6)
    handled = struct.pack("=QQQ", writes, tcp, scopes)
    ruleset = libc.syscall(CREATE_RULESET, handled, ctypes.c_size_t(len(handled)), 0)
    if ruleset < 0:
        return
    for path, allowed in [(scratch, writes), (os.devnull, writes & (WRITE_FILE | TRUNCATE))]:
        beneath = os.open(path, os.O_PATH)
        libc.syscall(ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, beneath), 0)
        os.close(beneath)
    libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    libc.syscall(RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
