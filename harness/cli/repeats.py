"""Refusing a flag that is given twice, of which click would keep the last without a word."""

from collections import Counter

import click


def refuse_repeated_flags(context: click.Context, arguments: list[str]) -> None:
    """For the context's command and those below it, plugins' commands too."""
    command = context.command
    try:
        _, rest, given = command.make_parser(context).parse_args(list(arguments))
    except click.UsageError:
        return  # click reports it when it runs the command
    for option, times in Counter(given).items():
        if times > 1 and isinstance(option, click.Option) and not (option.multiple or option.count):
            flag = max(option.opts, key=len)
            raise click.UsageError(f"{flag} is given {times} times. Give it once.", context)
    if isinstance(command, click.Group) and rest:
        name, *its_arguments = rest
        if inner := command.get_command(context, name):
            refuse_repeated_flags(click.Context(inner, context, name), its_arguments)
