"""Handing a file to the browser by a one-time link, so that its size costs the tab no memory."""

import io
import secrets
import threading

from cachetools import TTLCache
from dash import Dash, Input, set_props
from flask import Response, abort, current_app, send_file

from sdviz.dashboard.web.access import visitor

_FETCH = """href => {
  if (href) Object.assign(document.createElement("a"), { href, download: "" }).click();
}"""


class _Waiting:
    def __init__(self) -> None:
        self.files: TTLCache[tuple[str, str], tuple[str, bytes]] = TTLCache(8, ttl=60)
        self.lock = threading.Lock()


def download(name: str, content: bytes) -> None:
    """Call it in a callback. Only the browser that caused the call can fetch the file."""
    waiting, token = current_app.extensions[__name__], secrets.token_urlsafe(18)
    with waiting.lock:
        waiting.files[token, visitor()] = name, content
    set_props("download", {"data": f"/download/{token}"})


def register(app: Dash) -> None:
    waiting = app.server.extensions[__name__] = _Waiting()
    app.clientside_callback(_FETCH, Input("download", "data"))  # type: ignore[no-untyped-call]

    def fetch(token: str) -> Response:
        with waiting.lock:
            if (token, visitor()) not in waiting.files:
                abort(404)
            name, content = waiting.files.pop((token, visitor()))
        response = send_file(io.BytesIO(content), None, True, " ".join(name.split()))
        response.headers["Cache-Control"] = "no-store"
        return response

    app.server.add_url_rule("/download/<token>", view_func=fetch)
