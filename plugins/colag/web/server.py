"""Listening, under waitress."""

import ipaddress
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import click

import harness
from harness.helpers.serving import listen, server_for, url_of

from .. import api
from .app import LARGEST_FORM, create_app
from .database import Database


def run(path: Path, host: str, port: int, public_url: str | None) -> None:
    """Serve until interrupted."""
    public = _read_url(public_url) if public_url else urlsplit("")
    https = public.scheme == "https"
    with listen(host, port, "Give another --host or --port.") as listener:
        is_local = ipaddress.ip_address(listener.getsockname()[0]).is_loopback
        names = [name.lower() for name in (host, public.hostname) if name]
        app = create_app(Database(path), names, https)
        api.load_domain()
        proxy: dict[str, Any] = {}
        if https and is_local:  # only a proxy on this computer can connect
            proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for"}
        server = server_for(
            app,
            listener,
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
        click.echo(f"Serving at {url_of(listener)}" + (f" for {public_url}" if public_url else ""))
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
