"""Serving the workbench, on loopback, in the background."""

import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, Flask, Response, abort, current_app, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.serving import WSGIRequestHandler, make_server

from minejudge.explaining.views import for_the_stepper
from minejudge.files import case_files, paste
from minejudge.files.workspace import shown
from minejudge.kata.board import area, dimensions
from minejudge.kata.cases import Case, in_its_suite, make_case
from minejudge.kata.errors import InputError, cause_of
from minejudge.languages.language import RULES
from minejudge.repairing import views
from minejudge.results import store
from minejudge.runner.limits import MAX_RECORDED_CELLS
from minejudge.timing.versions import last_report
from minejudge.views import words
from minejudge.views.page import page_of_saved
from minejudge.views.templating import templates
from minejudge.workbench.state import WorkbenchState

LOOPBACK = "127.0.0.1"
LOOK_SECONDS = 0.05


MAX_REQUEST_BYTES = 64 * 1024
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; "
    "style-src 'unsafe-inline'; connect-src 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}

Json = dict[str, Any]

routes = Blueprint("workbench", __name__)


class _QuietHandler(WSGIRequestHandler):
    timeout = 30  # Seconds of silence from a client.

    def log(self, *_: object) -> None:
        """Log nothing: the terminal is for verdicts, and every request holds the token."""


@contextmanager
def serving(workbench: WorkbenchState, port: int) -> Iterator[str]:
    """Run the server while the block lasts, and provide its address."""
    try:  # Left to itself, the library would print its own advice and exit with status 1.
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"port {port}: {cause}; choose another, or --port 0 for any") from None
    with listener:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(16)
        app = application(workbench, port, token)
        server = make_server(
            LOOPBACK, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
        )
        threading.Thread(target=server.serve_forever, args=[LOOK_SECONDS], daemon=True).start()
        try:
            yield f"http://{LOOPBACK}:{port}/?token={token}"
        finally:
            server.shutdown()


def application(workbench: WorkbenchState, port: int, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    hosts = [name + f":{port}" * (port != 80) for name in ("127.0.0.1", "localhost")]
    app.config.update(
        WORKBENCH=workbench, HOSTS=hosts, TOKEN=token, MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES
    )
    app.register_blueprint(routes)
    return app


def _workbench() -> WorkbenchState:
    workbench: WorkbenchState = current_app.config["WORKBENCH"]
    return workbench


@routes.before_app_request
def admit_our_own_page_alone() -> None:
    host = request.headers.get("Host")
    if host not in current_app.config["HOSTS"]:
        abort(403, "The workbench answers only at the address that it printed.")
    if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        abort(403, "The workbench answers only its own page.")
    given = request.args.get("token", "").encode(errors="replace")
    if not secrets.compare_digest(given, current_app.config["TOKEN"].encode()):
        abort(403, "This address is out of date. Open the one that `watch --web` printed.")


@routes.after_app_request
def add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


@routes.app_errorhandler(HTTPException)
@routes.app_errorhandler(InputError)
@routes.app_errorhandler(OSError)
def refuse(error: Exception) -> Response:
    text, status = words.sentence(str(error)), 400
    if isinstance(error, RequestEntityTooLarge):
        text, status = f"That is more than the limit of {MAX_REQUEST_BYTES // 1024} KB.", 413
    elif isinstance(error, HTTPException):
        text, status = error.description or error.name, error.code or status
    elif isinstance(error, OSError):
        text, status = f"This machine failed: {cause_of(error)}.", 500
    return Response(words.safe(text), status, mimetype="text/plain")


@routes.get("/")
def page() -> str:
    template = templates().get_template("workbench.html")
    return template.render(rules=RULES, token=current_app.config["TOKEN"])


@routes.get("/state")
def state() -> Json:
    return _workbench().as_data()


@routes.get("/cases")
def cases() -> Json:
    stored = _workbench().grading_options.cases(_workbench().workspace)
    recordable = [case for case in stored if area(case.expected) <= MAX_RECORDED_CELLS]
    return {"cases": [_as_data(case) for case in recordable]}


@routes.get("/report")
def report() -> str:
    workspace = _workbench().workspace
    if not store.saved(workspace.reports):
        return templates().get_template("no_report.html").render(program=workspace.program)
    return page_of_saved(last_report(workspace)).html


@routes.post("/read")
def read() -> Json:
    """Read the first board in a paste. One that comes with no click is clicked in its corner."""
    text, note = _text("text"), ""
    try:
        found = paste.parse(text)
    except paste.IncompleteError:
        found, note = paste.parse(text, (0, 0)), "It came with no click, so [0, 0] is taken."
    if len(found.cases) + len(found.left_out) > 1:
        note = f"This is the first whole case of {len(found.cases) + len(found.left_out)}."
    return _as_data(_small(found.cases[0])) | {"note": note}


@routes.post("/try")
def try_() -> Json:
    case = _case() if "board" in _body() else None
    return for_the_stepper(_workbench().try_(_text("name"), case, _page()))


@routes.post("/save")
def save() -> Json:
    case, path = _case(), _workbench().workspace.own_cases
    is_new, backup = case_files.add(path, [in_its_suite(case)])
    message = f"{'Saved' if is_new[0] else 'It is already'} in {shown(path)}."
    if backup:
        message += f" The old file had comments, so it is kept as {shown(backup)}."
    return {"message": message}


@routes.post("/explain")
def explain() -> Json:
    result = _workbench().explain(_text("name"), _page())
    diff = result.repairs.change.diff if result.repairs.change else ""
    return {
        "findings": [words.safe(sentence) for sentence in views.sentences(result)],
        "diff": words.safe(diff.replace("\r\n", "\n")),
    }


def _body() -> Json:
    try:
        body = request.get_json(silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise InputError("the request must be a JSON object")
    return body


def _text(key: str) -> str:
    if not isinstance(text := _body().get(key), str):
        raise InputError(f"the request must give `{key}` as text")
    return text


def _page() -> str:
    """Tell apart the pages that are open, so that each cancels only its own requests."""
    return request.args.get("page", "")


def _case() -> Case:
    case = _small(make_case("", _body().get("board"), _body().get("click")))
    name = (
        f"{dimensions(case.expected)} board from the workbench, click {list(case.position.click)}"
    )
    return case._replace(name=name)


def _small(case: Case) -> Case:
    if area(case.expected) > MAX_RECORDED_CELLS:
        raise InputError(
            f"the board has more than the workbench's limit of {MAX_RECORDED_CELLS:,} cells"
        )
    return case


def _as_data(case: Case) -> Json:
    return {"name": case.name, "board": case.position.board, "click": case.position.click}
