"""The Flask application, and what holds for every request."""

import secrets
from collections.abc import Collection

from flask import Flask, redirect, request
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, current_user
from flask_wtf.csrf import CSRFProtect

from harness.helpers.serving import create_site

from .. import api
from . import accounts, fields, names, notebook, query, state
from .database import Database
from .pages import account, download, errors, grammars, sentences
from .repeats import Repeats

LARGEST_FORM = 2 << 20


def create_app(database: Database, host_names: Collection[str] = (), https: bool = False) -> Flask:
    """It answers at any numeric address, at localhost and at `host_names`."""
    remedy = "Start it with --public-url to add one."
    app = create_site(__name__, {"localhost", *host_names}, remedy, any_number=True)
    app.config.update(
        SECRET_KEY=database.secret_key,
        # Browsers let no sibling domain set a cookie with this prefix.
        SESSION_COOKIE_NAME="__Host-colag" if https else "colag",
        SESSION_COOKIE_SECURE=https,
        SESSION_COOKIE_SAMESITE="Lax",
        MAX_CONTENT_LENGTH=LARGEST_FORM,
        MAX_FORM_MEMORY_SIZE=LARGEST_FORM,
        WTF_CSRF_TIME_LIMIT=None,  # a page may stay open all day while someone writes
        WTF_CSRF_SSL_STRICT=False,  # it fails behind a proxy that rewrites Host
    )
    app.extensions["explorer"] = shared = state.State(database)
    app.before_request(_tidy_url)
    Repeats(app)
    CSRFProtect(app)
    # Its context processor would read the database even for the page that says it cannot be read.
    logins = LoginManager(app, add_context_processor=False)
    logins.user_loader(shared.accounts.find_login)
    for module in (account, download, errors, grammars, sentences):
        app.register_blueprint(module.pages)
    _prepare_templates(app)
    return app


def _prepare_templates(app: Flask) -> None:
    jinja = app.jinja_env
    jinja.filters.update(digest=fields.digest)
    jinja.globals.update(
        api=api,
        query=query,
        grammar_label=names.grammar_label,
        random_id=secrets.token_urlsafe,
        current_user=current_user,
        notebook=state.notebook,
        BUILT_IN=notebook.BUILT_IN,
        PATTERN=notebook.PATTERN,
        LONGEST_ANNOTATION=notebook.LONGEST_ANNOTATION,
        SHORTEST_PASSWORD=accounts.SHORTEST_PASSWORD,
    )


def _tidy_url() -> ResponseReturnValue | None:
    """Drop a form's empty fields, which make a URL too long to share, and mend letter case."""
    if request.method != "GET" or not request.endpoint:
        return None
    if "" in request.args.values() or any(query.spelt_right(key) != key for key in request.args):
        return redirect(query.this_url())
    return None
