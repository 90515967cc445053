"""Recovery codes that their users have yet to write down. They are held in memory only."""

import time
from typing import NamedTuple

from .accounts import Login

_SECONDS_SHOWN = 3600


class _NewCode(NamedTuple):
    login: Login
    code: str
    shown_until: float


class NewCodes:
    """Each is shown only to the login that got it, and only while it is the user's newest."""

    def __init__(self) -> None:
        self._by_user: dict[int, _NewCode] = {}

    def hold(self, login: Login, code: str) -> None:
        self._by_user[login.user] = _NewCode(login, code, time.monotonic() + _SECONDS_SHOWN)

    def find(self, login: Login) -> str | None:
        held = self._by_user.get(login.user)
        if held and held.login.token == login.token and time.monotonic() < held.shown_until:
            return held.code
        return None

    def forget(self, login: Login) -> None:
        if self.find(login):
            self._by_user.pop(login.user, None)
