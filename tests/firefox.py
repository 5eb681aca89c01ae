"""Headless Firefox, driven through Marionette: its own protocol of JSON over a local socket."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager

from helpers import eventually, missing


@contextmanager
def firefox(profile):
    """Provide a function that opens an address, or with none stays there, and runs a script."""
    program = shutil.which("firefox") or shutil.which("firefox-esr") or missing("needs Firefox")
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            assert eventually(lambda: port.exists() and port.read_text(), seconds=90)
            with socket.create_connection(("127.0.0.1", int(port.read_text())), 90) as connection:
                yield _session(connection.makefile("rwb"))
        finally:
            process.terminate()


def _session(stream):
    def receive():
        length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
        return json.loads(stream.read(int(length)))

    def send(command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        stream.write(b"%d:%b" % (len(message), message))
        stream.flush()
        _, _, error, result = receive()
        assert error is None, error
        return result

    def run(script, address=None):
        if address:
            send("WebDriver:Navigate", url=address)
        return send("WebDriver:ExecuteScript", script=script, args=[])["value"]

    receive()  # Its greeting.
    send("WebDriver:NewSession")
    return run
