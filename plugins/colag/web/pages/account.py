"""Registering, logging in and out, and recovering an account."""

import re
from collections.abc import Callable

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, login_required, login_user
from werkzeug.exceptions import TooManyRequests

import harness

from .. import query
from ..accounts import Login
from ..state import state

pages = Blueprint("account", __name__)


@pages.route("/register", methods=["GET", "POST"])
def register() -> ResponseReturnValue:
    def submit(name: str, password: str) -> ResponseReturnValue:
        state().throttle.count_registration(_address())
        return _welcome(*state().accounts.register(name, password))

    return _form("register.html", submit)


@pages.route("/login", methods=["GET", "POST"])
def log_in() -> ResponseReturnValue:
    def submit(name: str, password: str) -> ResponseReturnValue:
        state().throttle.count_login(name, _address())
        _enter(state().accounts.log_in(name, password))
        return redirect(next_url(), 303)

    return _form("login.html", submit)


@pages.route("/recover", methods=["GET", "POST"])
def recover() -> ResponseReturnValue:
    def submit(name: str, password: str) -> ResponseReturnValue:
        return _welcome(*state().accounts.recover(name, request.form["code"], password))

    return _form("recover.html", submit)


@pages.post("/logout")
@login_required
def log_out() -> ResponseReturnValue:
    _leave()
    return redirect(url_for("grammars.choose"), 303)


@pages.app_template_global()
def next_url() -> str:
    """Where to go after logging in: always a path on this server."""
    if request.blueprint != pages.name:
        return query.this_url()
    asked = query.typed("next")
    is_local = re.fullmatch(r"/(?!/)[\w./?&=%+~-]*", asked, re.ASCII)
    return asked if is_local else url_for("grammars.choose")


def _form(template: str, submit: Callable[[str, str], ResponseReturnValue]) -> ResponseReturnValue:
    if request.method != "POST":
        return render_template(template)
    try:
        return submit(request.form["name"], request.form["password"])
    except harness.HarnessError as error:
        return render_template(template, error=error), 400
    except TooManyRequests as error:
        return render_template(template, error=error.description), error.code


def _welcome(login: Login, code: str) -> str:
    _enter(login)
    return render_template("recovery_code.html", code=code)


def _enter(login: Login) -> None:
    _leave()
    state().throttle.forgive_logins(login.name, _address())
    login_user(login)


def _leave() -> None:
    if current_user.is_authenticated:
        state().accounts.log_out(current_user)
    session.clear()  # with it goes the CSRF token of any page left open by an earlier user


def _address() -> str:
    return request.remote_addr or ""
