"""The `harness` command. Commands parse their arguments, call the API and print."""

import io
import logging
import sys
from importlib import import_module
from itertools import chain
from pathlib import Path

import click

from ..base.errors import HarnessError
from .repeats import refuse_repeated_flags

_LONGEST_WINDOWS_FOLDER = 247

# Each command's module, which is imported only if the command is used.
_COMMANDS = {
    "run": "studies",
    "report": "studies",
    "babble": "studies",
    "tune": "studies",
    "items": "items",
    "score": "items",
    "corpus": "texts",
    "parse": "texts",
    "catenae": "texts",
    "compare": "texts",
    "train-parser": "texts",
    "search": "searching",
    "plugins": "plugins",
    "cache": "cache",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_COMMANDS, *_from_plugins()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return _from_plugins().get(cmd_name)
        module = import_module(f"{__name__}.{_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name.replace("-", "_"))
        return command


def _from_plugins() -> dict[str, click.Command]:
    from ..plugin.registry import installed

    offered = chain.from_iterable(installed().manager.hook.harness_commands())
    return {command.name: command for command in offered if command.name not in _COMMANDS}


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="langacq-harness", prog_name="harness")
def harness() -> None:
    """What grammar does a learner pick up from a child-sized input?

    Try `harness run`, which needs no data and no network.
    """


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # While bars are shown, sys.stderr is a stand-in that prints above them.
        print(record.getMessage(), file=sys.stderr)


def main() -> None:
    logging.getLogger("harness").addHandler(_Messages())
    logging.getLogger("harness").setLevel(logging.INFO)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        refuse_repeated_flags(click.Context(harness, info_name="harness"), sys.argv[1:])
        sys.exit(harness.main(prog_name="harness", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "harness"
        message = error.format_message()
        if "unexpected extra argument" in message:
            message = (
                "Too many arguments. Repeat a flag for each value; give many files as a folder."
            )
        _fail(f"{message} See `{command} --help`.", 2)
    except (HarnessError, click.ClickException) as error:
        _fail(str(error), 1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}. {_remedy(error)}", 1)
    except click.Abort:
        click.echo("Interrupted. The same command goes on from here.", err=True)
        sys.exit(130)


def _remedy(error: OSError) -> str:
    """Windows answers a path that is too long as if it did not exist."""
    names = [each for each in (error.filename, error.filename2) if isinstance(each, str)]
    is_long = any(len(str(Path(name).absolute())) > _LONGEST_WINDOWS_FOLDER for name in names)
    if is_long and sys.platform == "win32":
        return (
            "The path may be too long for Windows. Give --out a shorter one, such as C:\\runs\\a."
        )
    return "Check the path, and the room on its disk."


def _fail(message: str, status: int) -> None:
    click.echo(f"error: {' '.join(message.split())}", err=True)
    sys.exit(status)
