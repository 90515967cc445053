"""Limits on attempts to log in and to register.

A class often shares one address, so wrong passwords never count against an address as a whole.
"""

import math
import time

from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from .accounts import user_name
from .fields import digest

_LOGINS_FROM_ONE_ADDRESS = parse("10 per 15 minutes")
_LOGINS_FROM_ANYWHERE = parse("100 per hour")
_REGISTRATIONS = parse("500 per hour")


class Throttle:
    def __init__(self) -> None:
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def count_login(self, name: str, address: str) -> None:
        """Called before the password is checked, so that parallel guesses count too."""
        for limit, key in _login_limits(name, address):
            self._count(limit, key, "wrong passwords for this user ID")

    def forgive_logins(self, name: str, address: str) -> None:
        for limit, key in _login_limits(name, address):
            self._limiter.clear(limit, key)

    def count_registration(self, address: str) -> None:
        self._count(_REGISTRATIONS, address, "registrations from your network")

    def _count(self, limit: RateLimitItem, key: str, what: str) -> None:
        if not self._limiter.hit(limit, key):
            free_at = self._limiter.get_window_stats(limit, key).reset_time
            minutes = max(1, math.ceil((free_at - time.time()) / 60))
            raise TooManyRequests(f"There were too many {what}. Try again in {minutes} min.")


def _login_limits(name: str, address: str) -> list[tuple[RateLimitItem, str]]:
    user = digest(user_name(name))  # keys stay short whatever is typed
    return [(_LOGINS_FROM_ONE_ADDRESS, f"{user} {address}"), (_LOGINS_FROM_ANYWHERE, user)]
