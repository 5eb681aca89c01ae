"""Serving the workbench, on loopback, in the background."""

import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.serving import WSGIRequestHandler, make_server

from minejudge.kata.errors import InputError, cause_of
from minejudge.workbench.desk import Desk
from minejudge.workbench.routes import application

LOOPBACK = "127.0.0.1"
LOOK_SECONDS = 0.05


class _QuietHandler(WSGIRequestHandler):
    timeout = 30  # Seconds of silence from a client.

    def log(self, *_: object) -> None:
        """The terminal is for verdicts, and every request holds the token."""


@contextmanager
def serving(desk: Desk, port: int) -> Iterator[str]:
    """Gives the address to open."""
    try:  # Left to itself, the library would print its own advice and exit with status 1.
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = cause_of(error).partition(" (")[0]
        raise InputError(f"port {port}: {cause}; choose another, or --port 0 for any") from None
    with listener:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(16)
        app = application(desk, port, token)
        server = make_server(
            LOOPBACK, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
        )
        threading.Thread(target=server.serve_forever, args=[LOOK_SECONDS], daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{port}/?token={token}"
        finally:
            server.shutdown()
