"""Receiving a file. The browser streams it as a plain request body, and it is kept in memory."""

import threading
from dataclasses import asdict
from urllib.parse import unquote

from flask import Flask, request

from sdviz.dashboard.service.workspace import Workspace
from sdviz.errors import SdvizError
from sdviz.study.saving import FORMAT, parse_study
from sdviz.tables.limits import check_size

# Any request but an upload carries only a study.
_MOST_REQUEST_BYTES = 30_000_000


def accept_uploads(server: Flask, workspace: Workspace) -> None:
    server.config["MAX_CONTENT_LENGTH"] = _MOST_REQUEST_BYTES
    one_at_a_time = threading.Lock()

    @server.post("/upload")
    def upload() -> tuple[dict[str, object], int]:
        # The gate has refused any other origin. The name is in a header to keep it out of logs.
        if "Origin" not in request.headers or "X-File-Name" not in request.headers:
            return {"problem": "Only sdviz's own page may send a file."}, 403
        name, size = unquote(request.headers["X-File-Name"])[-200:], request.content_length or 0
        try:
            check_size(size=size)
            workspace.store.require_room(size)
        except SdvizError as error:
            return {"problem": f"{name}: {error}"}, 413
        request.max_content_length = size
        with one_at_a_time:
            content = request.get_data(cache=False)
            if not (name.lower().endswith(".json") or f'"{FORMAT}"'.encode() in content[:40]):
                return {"file": asdict(workspace.receive(name, content))}, 200
        try:
            return {"study": parse_study(content, name).to_dict()}, 200
        except SdvizError as error:
            return {"problem": f"{error} Your present work is unchanged."}, 200
