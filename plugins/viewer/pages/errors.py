"""A plain sentence for what cannot be shown."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

import harness

from ..addresses import asked_setting, library
from ..lacking import Lacking
from ..library import DAMAGE

pages = Blueprint("errors", __name__)


@pages.app_errorhandler(Lacking)
def not_in_the_folder(lacking: Lacking) -> ResponseReturnValue:
    setting = asked_setting() if library().settings else None
    return render_template("message.html", title="Not in this run", lack=lacking, setting=setting)


@pages.app_errorhandler(harness.HarnessError)
def bad_input(error: harness.HarnessError) -> ResponseReturnValue:
    return _page("That cannot be shown", str(error), 400)


@pages.app_errorhandler(HTTPException)
def refused(error: HTTPException) -> ResponseReturnValue:
    message = error.description or ""
    if isinstance(error, MethodNotAllowed):
        message = "This site only shows a run, and takes nothing in."
    elif isinstance(error, NotFound) and not request.endpoint:
        message = f"There is no page at {request.path}."
    return _page("That cannot be shown", message, error.code or 500)


def damaged(_: Exception) -> ResponseReturnValue:
    message = (
        f"A file in {library().folder} is missing or damaged. Restore the folder from a copy, or "
        "repeat the command that made it."
    )
    return _page("The run cannot be read", message, 503)


for kind in DAMAGE:
    pages.app_errorhandler(kind)(damaged)


def _page(title: str, message: str, status: int) -> ResponseReturnValue:
    return render_template("message.html", title=title, message=message), status
