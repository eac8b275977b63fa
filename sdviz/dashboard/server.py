"""Serving the dashboard to this machine alone."""

import logging
import os
import socket
import threading
import webbrowser

from waitress.server import create_server

from sdviz.api import mine
from sdviz.dashboard.explore.question_panel import opening_outcome
from sdviz.dashboard.factory import create_app
from sdviz.errors import SdvizError
from sdviz.tables.examples import Dataset, example

HOST, DEFAULT_PORT = "127.0.0.1", 8050


def serve_dashboard(dataset: Dataset | None, port: int | None, open_browser: bool) -> None:
    """Serve until interrupted. A dataset is reachable only through the link that is printed."""
    app, workspace = create_app()
    query = ""
    if dataset is not None:
        table = workspace.add(dataset)
        opening_outcome(dataset, workspace.classes(table))  # fails now, where it can be mended
        query = f"?table={table}"
    listener = _listen(port)
    # A drag sends requests faster than a warning about each would be of use.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(app.server, sockets=[listener], threads=8)
    link = f"http://{HOST}:{listener.getsockname()[1]}/{query}"
    print(f"sdviz is running at {link}\nPress Ctrl+C to stop it.", flush=True)
    # The kernels load, or the first time compile, while the browser is still starting.
    threading.Thread(target=lambda: mine(example(), "diagnosis", "CHD"), daemon=True).start()
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
    try:
        server.run()
    finally:
        workspace.close()


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((HOST, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return socket.create_server((HOST, 0))
        reason = os.strerror(error.errno or 0)
        raise SdvizError(f"Port {port} cannot be used ({reason}). Choose another --port.") from None
