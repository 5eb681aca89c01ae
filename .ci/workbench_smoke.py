"""Start the workbench on a wrong file, step through it, mend the file, and see it accepted.

`windows-smoke` runs this with the Python of a checkout's .venv, from the top of that checkout.
"""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import psutil

WATCHED = "watched.py"
WAIT_SECONDS = 120


@contextmanager
def workbench() -> Iterator[str]:
    """Run `watch --web` while the block lasts, and provide its address."""
    command = [sys.executable, "judge.py", "watch", WATCHED, "--web", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as judge:
        assert judge.stdout
        try:
            yield judge.stdout.readline().decode().strip()
        finally:
            for process in psutil.Process(judge.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            judge.kill()


def ask(address: str, route: str, body: dict[str, str] | None = None) -> dict[str, Any]:
    data = json.dumps(body).encode() if body else None
    request = Request(address.replace("?", f"{route}?"), data, {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request, timeout=WAIT_SECONDS) as reply:
        return dict(json.load(reply))


def wait_for(address: str, verdict: str) -> None:
    deadline = time.monotonic() + WAIT_SECONDS
    while (shown := ask(address, "state")["solutions"][0]["verdict"]) != verdict:
        if time.monotonic() > deadline:
            sys.exit(f"The workbench shows {shown!r}, and not {verdict!r}.")
        time.sleep(0.2)


def main() -> None:
    shutil.copy("tests/fixtures/slips/eq_plus.py", WATCHED)
    with workbench() as address:
        wait_for(address, "Wrong answer")
        if not ask(address, "try", {"name": "watched"})["steps"]:
            sys.exit("The workbench has no steps to show.")
        shutil.copy("solutions/stack_dfs.py", WATCHED)
        wait_for(address, "Accepted")
    print("The workbench followed a save.")


if __name__ == "__main__":
    main()
