"""Serving a plugin's web pages with Flask and waitress. Importing this imports both."""

import ipaddress
import logging
import re
import socket
from collections.abc import Collection
from typing import Any

from flask import Flask, Response, request
from waitress.server import create_server

from ..base.errors import HarnessError

__all__ = ["create_site", "listen", "server_for", "url_of"]

_STALLED_MILLISECONDS = 120_000
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_site(module: str, hosts: Collection[str], remedy: str, any_number: bool) -> Flask:
    """An application over the `templates` and `static` beside `module`, whose pages load no more.

    It answers at `hosts` alone, since another site could point its own name at this address. That
    cannot be done with a numeric address, and `any_number` admits those. Others get `remedy`.
    """
    app = Flask(module)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters["number"] = "{:,}".format

    @app.before_request
    def refuse_other_hosts() -> Response | None:
        # Flask's TRUSTED_HOSTS can admit neither every number nor an IPv6 address.
        name = re.sub(r":\d+$", "", request.host).strip("[]").lower()
        if name in hosts or (any_number and _is_number(name)):
            return None
        message = f"This server does not go by that name. {remedy}\n"
        return Response(message, 400, mimetype="text/plain")

    app.after_request(_add_headers)
    return app


def listen(host: str, port: int, remedy: str) -> socket.socket:
    """A socket to give to `server_for`. With port 0, on any free port."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise HarnessError(f"Cannot listen on {host!r}, port {port}: {cause}. {remedy}") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # waitress would keep a thread and a download's place for a client that has stopped reading.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _STALLED_MILLISECONDS)
    return listener


def url_of(listener: socket.socket) -> str:
    """Such as `http://127.0.0.1:8611/`."""
    address, port = listener.getsockname()[:2]
    return f"http://{f'[{address}]' if ':' in address else address}:{port}/"


def server_for(app: Flask, listener: socket.socket, threads: int = 8, **adjustments: Any) -> Any:
    """A waitress server, whose `run()` serves until Ctrl+C. `adjustments` are waitress's own."""
    for name in app.jinja_env.list_templates():
        app.jinja_env.get_template(name)  # compiled now, so that the first visitor does not wait
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
    return create_server(
        app,
        sockets=[listener],
        threads=threads,
        connection_limit=500,
        asyncore_use_poll=True,
        log_socket_errors=False,  # a client that has gone is no fault here
        max_request_header_size=64 << 10,
        **adjustments,
    )


def _is_number(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")  # a lab's computers are shared
    return response
