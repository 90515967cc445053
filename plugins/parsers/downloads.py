"""Saying why a download failed, whichever library tried it."""

import errno
import socket
from collections.abc import Iterator

_UNREACHABLE = (errno.ENETDOWN, errno.ENETUNREACH, errno.EHOSTUNREACH)


def why_not_downloaded(error: BaseException) -> str:
    causes = list(_with_causes(error))
    for cause in causes:
        if status := getattr(getattr(cause, "response", None), "status_code", None):
            return f"the server answered {status}"
    if any(map(_is_offline, causes)):
        return "no connection"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return summary(error)


def summary(error: BaseException) -> str:
    """A library's error, short enough to stand in brackets in one of ours."""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:120]}".rstrip(":. ")


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _is_offline(error: BaseException) -> bool:
    if isinstance(error, ConnectionError | TimeoutError | socket.gaierror):
        return True
    return isinstance(error, OSError) and error.errno in _UNREACHABLE
