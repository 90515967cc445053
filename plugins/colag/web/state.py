"""What the pages share while the server runs."""

import threading

from flask import current_app
from flask_login import current_user

from .accounts import Accounts
from .database import Database
from .new_codes import NewCodes
from .notebook import Notebook
from .throttle import Throttle

LARGE_DOWNLOADS_AT_ONCE = 2


class State:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.accounts = Accounts(database)
        self.new_codes = NewCodes()
        self.throttle = Throttle()
        self.large_downloads = threading.BoundedSemaphore(LARGE_DOWNLOADS_AT_ONCE)


def state() -> State:
    shared: State = current_app.extensions["explorer"]
    return shared


def notebook() -> Notebook:
    """That of whoever made this request."""
    return Notebook(state().database, current_user.user if current_user.is_authenticated else None)
