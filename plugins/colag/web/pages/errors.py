"""Pages for requests that fail. They keep any annotations that were typed."""

import sqlite3

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

import harness

from .. import query

pages = Blueprint("errors", __name__)


@pages.app_errorhandler(harness.HarnessError)
def bad_input(error: harness.HarnessError) -> ResponseReturnValue:
    return _page("That cannot be shown", str(error), 400)


@pages.app_errorhandler(401)
def not_logged_in(_: HTTPException) -> ResponseReturnValue:
    if request.method == "POST":
        return _page("You are logged out", "Nothing was changed. Log in, and try again.", 401)
    back = query.this_url()
    if request.endpoint == "download.file":  # a file is no page, and would leave the form on screen
        back = query.link("download.options", query.DOWNLOAD_KEYS)
    return redirect(url_for("account.log_in", next=back))


@pages.app_errorhandler(CSRFError)
def stale_form(_: CSRFError) -> ResponseReturnValue:
    remedy = "Nothing was changed. Allow cookies for this site, open the page afresh and try again."
    return _page("That form is out of date", remedy, 400)


@pages.app_errorhandler(RequestEntityTooLarge)
def too_large(_: RequestEntityTooLarge) -> ResponseReturnValue:
    message = "Nothing was saved. Go back, and shorten the text."
    return render_template("error.html", title="That is too much text", message=message), 413


@pages.app_errorhandler(sqlite3.Error)
def storage_failed(error: sqlite3.Error) -> ResponseReturnValue:
    current_app.logger.error(f"The users' data: {error}. Check the file, and the room on its disk.")
    return _page("The server cannot reach your data", "Tell whoever runs it.", 503)


@pages.app_errorhandler(HTTPException)
def refused(error: HTTPException) -> ResponseReturnValue:
    return _page(error.name.capitalize(), error.description or "", error.code or 500)


def _page(title: str, message: str, status: int) -> ResponseReturnValue:
    try:
        unsaved = [text for key, text in request.form.items() if key.startswith("note-") and text]
    except RequestEntityTooLarge as error:
        return too_large(error)
    return render_template("error.html", title=title, message=message, unsaved=unsaved), status
