"""Listening, under waitress."""

import ipaddress
import logging
import socket
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import click
from waitress.server import create_server

import harness

from .. import api
from .app import LARGEST_FORM, create_app
from .database import Database

_STALLED_MILLISECONDS = 120_000


def run(path: Path, host: str, port: int, public_url: str | None) -> None:
    """Serve until interrupted."""
    public = _read_url(public_url) if public_url else urlsplit("")
    https = public.scheme == "https"
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        is_local = ipaddress.ip_address(address).is_loopback
        names = [name.lower() for name in (host, public.hostname) if name]
        app = create_app(Database(path), names, https)
        api.load_domain()
        proxy: dict[str, Any] = {}
        if https and is_local:  # only a proxy on this computer can connect
            proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is normal
        server = create_server(
            app,
            sockets=[listener],
            threads=8,
            connection_limit=500,
            asyncore_use_poll=True,
            log_socket_errors=False,  # a client that has gone is no fault here
            max_request_header_size=64 << 10,
            max_request_body_size=4 * LARGEST_FORM,  # below this, the application explains
            url_scheme="https" if https else "http",
            url_prefix=public.path.rstrip("/"),
            **proxy,
        )
        if not is_local:
            remedy = (
                "They can bypass the proxy, so X-Forwarded-For is ignored. Put the proxy on this "
                "computer, and leave out --host."
                if https
                else "For a class, put a TLS proxy in front and give --public-url."
            )
            click.echo(
                f"Other computers can connect, and passwords travel unencrypted. {remedy}", err=True
            )
        click.echo(f"Users' data is in {path}. Ctrl+C stops the server.", err=True)
        local_url = f"http://{f'[{address}]' if ':' in address else address}:{port}/"
        click.echo(f"Serving at {local_url}" + (f" for {public_url}" if public_url else ""))
        server.run()


def _read_url(text: str) -> SplitResult:
    try:
        url = urlsplit(text)
        if url.scheme in ("http", "https") and url.hostname and text.isascii():
            return url
    except ValueError:
        pass
    raise harness.HarnessError(
        f"--public-url {text!r} is not a URL. Write one such as https://colag.example.edu."
    )


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.create_server(address[:2], family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise harness.HarnessError(
            f"Cannot listen on {host!r}, port {port}: {cause}. Give another --host or --port."
        ) from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # waitress would keep a thread and a download's place for a client that has stopped reading.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _STALLED_MILLISECONDS)
    return listener
