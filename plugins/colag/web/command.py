"""`harness colag serve`. Every `harness --help` imports this, so the server is imported late."""

from pathlib import Path

import click


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8611,
    show_default=True,
    help="With 0, any free port.",
)
@click.option(
    "--public-url",
    metavar="URL",
    help="What users type to get here, if it has a host name: https://colag.example.edu.",
)
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    envvar="HARNESS_DATA",
    show_envvar=True,
    help="The folder for accounts and annotations.  [default: your data directory]",
)
@click.option(
    "--reset-password",
    metavar="USER",
    help="Do not serve: cancel this user's password and logins, and print a recovery code.",
)
def serve(
    host: str, port: int, public_url: str | None, data: Path | None, reset_password: str | None
) -> None:
    """Explore the domain in a web browser.

    Choose grammars, filter sentences, see trees, annotate and download. Only this computer can
    connect, unless --host says otherwise.
    """
    from .database import Database, database_path

    path = database_path(data)
    if reset_password is None:
        from .server import run

        run(path, host, port, public_url)
        return
    from .accounts import Accounts

    click.echo(Accounts(Database(path, create=False)).reset(reset_password))
    click.echo("Give the user this code, to enter under Log in, Forgot your password.", err=True)
