"""`harness view`. Every `harness --help` imports this, so the server is imported late."""

import os
from pathlib import Path

import click

_LOOPBACK = "127.0.0.1"


@click.command()
@click.argument("folder", metavar="RUN", type=click.Path(path_type=Path))
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8612,
    show_default=True,
    help="With 0, any free port.",
)
@click.option(
    "--plugin",
    "plugins",
    type=click.Path(path_type=Path),
    multiple=True,
    help="A Python file with constructions of your own, to search by name. May repeat.",
)
def view(folder: Path, port: int, plugins: tuple[Path, ...]) -> None:
    """Explore a run in a web browser.

    Search its samples, read the babble, see trees, look up catenae and compare learners item by
    item. Only this computer can connect, and nothing in the folder is changed.
    """
    # Arrow's own allocator keeps what it has freed, which adds up to hundreds of megabytes.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    from harness.helpers.serving import listen, server_for, url_of

    from .app import create_app
    from .library import Library
    from .reading_ahead import read_ahead

    library = Library(folder, plugins)
    with listen(_LOOPBACK, port, "Give another --port.") as listener:
        click.echo("Reading the run. Ctrl+C stops the server.", err=True)
        read_ahead(library)
        # One request at a time, so that the memory holds one search and not several.
        server = server_for(create_app(library), listener, threads=1, max_request_body_size=1024)
        click.echo(f"Serving at {url_of(listener)}")
        server.run()
