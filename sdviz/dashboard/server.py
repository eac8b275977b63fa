"""Starting the server, and printing the link to it."""

import gc
import logging
import socket
import threading
import webbrowser
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from dash import Dash
from waitress.server import create_server

from sdviz.analysis.outcomes import question_about
from sdviz.api import mine
from sdviz.core.parsing import analysable_column, has_operator
from sdviz.core.question import Question, bag_column
from sdviz.dashboard.factory import create_app
from sdviz.dashboard.panels.question_panel import as_controls
from sdviz.dashboard.service.reading import unlabelled
from sdviz.dashboard.service.workspace import Workspace
from sdviz.dashboard.web.access import Gate
from sdviz.errors import SdvizError
from sdviz.evidence.executors import executor_for
from sdviz.study import Study
from sdviz.tables.examples import example
from sdviz.tables.limits import MAX_BYTES
from sdviz.tables.options import ReadOptions, for_columns
from sdviz.tables.reading import file_bytes, read_bytes

DEFAULT_PORT = 8050


class NamedFile(NamedTuple):
    """A file given on the command line, and what was said about it there."""

    path: Path
    reading: ReadOptions
    target: str | None
    positive: str | None
    bag: str | None = None


def serve_dashboard(
    named: NamedFile | None,
    host: str = "127.0.0.1",
    port: int | None = None,
    memory: float = 4.0,
    no_browser: bool = False,
    scheduler: str | None = None,
) -> None:
    """Serve until interrupted. `memory` is the gigabytes that open tables may take."""
    if not 0 < memory < 1e6:
        raise SdvizError(f"--memory must be a number of gigabytes above 0, not {memory:g}.")
    gate = Gate(host)
    with executor_for(scheduler) as executor:
        app, workspace = create_app(gate, int(memory * 1e9), executor)
        with closing(workspace):
            table = named and _hold(workspace, named)
            _run(app, _listen(host, port), host, {"key": gate.key, "table": table}, no_browser)


def _run(
    app: Dash, listener: socket.socket, host: str, secrets: dict[str, str | None], no_browser: bool
) -> None:
    query = urlencode({name: secret for name, secret in secrets.items() if secret})
    # A drag sends requests faster than a warning about each would be of use.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        app.server,
        sockets=[listener],
        threads=8,
        max_request_body_size=MAX_BYTES + 1,
        recv_bytes=1 << 20,
    )
    shown = (
        socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    )
    link = f"http://{shown}:{listener.getsockname()[1]}/{'?' * bool(query)}{query}"
    print(f"sdviz is running at {link}", flush=True)
    if secrets["key"]:
        print("Anyone with this link can use it, and the connection is not encrypted.")
    print("Press Ctrl+C to stop it.", flush=True)
    # The kernels load, or the first time compile, while the browser is still starting.
    threading.Thread(target=lambda: mine(example(), "diagnosis", "CHD"), daemon=True).start()
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    # Or each full collection would walk all that has been imported, and stall a request.
    gc.freeze()
    server.run()


def _hold(workspace: Workspace, named: NamedFile) -> str:
    """Open the file under a secret id. What is wrong with it is said now, in the terminal."""
    name, data = named.path.name, file_bytes(named.path)
    study = Study(workspace.store.add(name, data, None), named.reading)
    opened = workspace.hold(study, read_bytes(data, name, unlabelled(named.reading)))
    for_columns(named.reading, list(opened.schema.by_name))  # raises on a mistyped column
    question = Question(named.target or "", named.positive, bag=named.bag)
    bag_column(opened.schema, question)  # likewise
    given = named.positive is not None or has_operator(question.target)
    if named.target is not None:
        if not given:
            column = analysable_column(opened.schema, named.target)
            guess = question_about(opened.table, opened.classes, column.name)
            question = replace(guess, bag=named.bag)
        opened.cohort(question)
        question = as_controls(opened, question).question(opened, question)
    elif given:
        raise SdvizError("--positive needs a --target.")
    workspace.linked[study.file.id] = replace(study, question=question, confirmed=given)
    return study.file.id


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        reason = str(error.strerror).partition(" (while")[0]
        raise SdvizError(
            f"Cannot listen on {host}, port {port} ({reason}). Choose another --port or --host."
        ) from None
