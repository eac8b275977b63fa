"""Who may ask the server for what, and the headers that keep a page from talking to others."""

import ipaddress
import secrets
import socket
from urllib.parse import urlencode, urlsplit

from flask import Flask, Response, abort, g, redirect, request
from werkzeug.wrappers import Response as AnyResponse

_VISITOR, _KEY = "sdviz-visitor", "sdviz-key"
_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; font-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'self'; "
    "base-uri 'none'; script-src 'self' "
)


def visitor() -> str:
    """The browser that sent this request. One without the cookie is a stranger every time."""
    if "visitor" not in g:
        g.visitor = request.cookies.get(_VISITOR) or secrets.token_urlsafe(24)
    return str(g.visitor)


class Gate:
    """Beyond loopback, every request needs the `key`, which the printed link sets as a cookie."""

    def __init__(self, host: str) -> None:
        local = host == "localhost" or (
            _is_address(host) and ipaddress.ip_address(host).is_loopback
        )
        self.key = None if local else secrets.token_urlsafe(24)
        self._names = {"localhost", host.lower()}
        if not local:
            self._names |= {socket.gethostname().lower(), f"{socket.gethostname().lower()}.local"}

    def guard(self, server: Flask) -> None:
        server.before_request(self._admit)

    def restrict(self, server: Flask, script_hashes: list[str]) -> None:
        policy = _POLICY + " ".join(script_hashes)

        @server.after_request
        def add_headers(response: Response) -> Response:
            response.headers["Content-Security-Policy"] = policy
            response.headers["Referrer-Policy"] = "same-origin"
            response.headers["X-Content-Type-Options"] = "nosniff"
            if request.path == "/" or request.method == "POST":
                response.headers["Cache-Control"] = "no-store"
            if request.path == "/" and _VISITOR not in request.cookies:
                response.set_cookie(_VISITOR, visitor(), httponly=True, samesite="Lax")
            return response

    def _admit(self) -> AnyResponse | None:
        # Any other name belongs to a web page that has pointed it at this machine. A page cannot
        # do that with a bare address.
        name = (
            request.host.lower().rpartition(":")[0]
            if _has_port(request.host)
            else request.host.lower()
        )
        if name not in self._names and not _is_address(name.strip("[]")):
            abort(400, "This is not a name that sdviz answers to. Use the link that it printed.")
        origin = request.headers.get("Origin")
        if request.method == "POST" and origin and urlsplit(origin).netloc != request.host:
            abort(403, "Only sdviz's own page may send this.")
        if self.key is None:
            return None
        if self._is_key(request.args.get("key")):
            # The redirect takes the key out of the address bar, where an audience would see it.
            rest = urlencode({name: value for name, value in request.args.items() if name != "key"})
            response = redirect(f"/?{rest}" if rest else "/")
            response.set_cookie(_KEY, self.key, httponly=True, samesite="Lax")
            return response
        if not self._is_key(request.cookies.get(_KEY)):
            abort(403, "Open sdviz with the link that it printed when it started.")
        return None

    def _is_key(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(), (self.key or "").encode())


def _has_port(host: str) -> bool:
    return host.rpartition(":")[2].isdecimal() and ":" in host


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
