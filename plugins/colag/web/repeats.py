"""A form that is sent twice, as by a double click, is acted on once and answered alike.

A browser shows only the answer to the second click. That must not say "taken" or "no such grammar"
because the first has worked, and it must bring the login that the first has started.
"""

import threading
import time
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from flask import Flask, Response, g, redirect, request, session
from flask.typing import ResponseReturnValue

from .fields import digest

_SECONDS_REMEMBERED = 30


@dataclass
class _Submission:
    forget_at: float
    session_before: dict[str, Any] = field(default_factory=dict)
    session_after: dict[str, Any] = field(default_factory=dict)
    location: str = ""
    """Where it led, once it has worked. Every form that works answers with a redirect."""
    turn: threading.Lock = field(default_factory=threading.Lock)


class Repeats:
    def __init__(self, app: Flask) -> None:
        """Set it up before the CSRF check, whose token the first click may have replaced."""
        self._submissions: dict[str, _Submission] = {}
        self._lock = threading.Lock()
        app.before_request(self._answer_a_repeat)
        app.after_request(_remember)
        app.teardown_request(_end_turn)

    def _answer_a_repeat(self) -> ResponseReturnValue | None:
        # `form_id` is random, so that the same values sent from another page are no repeat.
        if request.method != "POST" or "form_id" not in request.form:
            return None
        submission = self._submission()
        submission.turn.acquire()
        g.submission = submission
        if not submission.location:
            submission.session_before = deepcopy(dict(session))
            return None
        # Only the browser that sent the first, and has missed its cookie, gets that session.
        if dict(session) == submission.session_before:
            session.clear()
            session.update(deepcopy(submission.session_after))
        return redirect(submission.location, 303)

    def _submission(self) -> _Submission:
        key, now = digest(repr([request.full_path, *request.form.items()])), time.monotonic()
        with self._lock:
            recent = {k: each for k, each in self._submissions.items() if each.forget_at > now}
            self._submissions = recent
            return recent.setdefault(key, _Submission(now + _SECONDS_REMEMBERED))


def _remember(response: Response) -> Response:
    submission = g.get("submission")
    if submission and not submission.location and response.status_code == 303:
        submission.location = response.location
        submission.session_after = deepcopy(dict(session))
    return response


def _end_turn(_: BaseException | None) -> None:
    if submission := g.pop("submission", None):
        submission.turn.release()
