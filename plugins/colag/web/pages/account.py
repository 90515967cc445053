"""Registering, logging in and out, and recovery codes."""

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


@pages.route("/recovery-code", methods=["GET", "POST"])
@login_required
def recovery_code() -> ResponseReturnValue:
    """Shows a code that is not yet written down, or else offers a new one."""

    def submit(_: str, password: str) -> ResponseReturnValue:
        state().throttle.count_login(login.name, _address())
        code = state().accounts.renew_code(login, password)
        state().throttle.forgive_logins(login.name, _address())
        return _show_code(login, code)

    login = Login(current_user.user, current_user.name, current_user.token)
    if request.method != "POST" and (code := state().new_codes.find(login)):
        return render_template("recovery_code.html", code=code)
    return _form("renew_code.html", submit)


@pages.post("/recovery-code/written")
@login_required
def hide_code() -> ResponseReturnValue:
    state().new_codes.forget(current_user)
    return redirect(next_url(), 303)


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


def _welcome(login: Login, code: str) -> ResponseReturnValue:
    _enter(login)
    return _show_code(login, code)


def _show_code(login: Login, code: str) -> ResponseReturnValue:
    """On a page of its own, so that reloading it sends no form again."""
    state().new_codes.hold(login, code)
    return redirect(url_for(".recovery_code", next=next_url()), 303)


def _enter(login: Login) -> None:
    _leave()
    state().throttle.forgive_logins(login.name, _address())
    login_user(login)


def _leave() -> None:
    if current_user.is_authenticated:
        state().new_codes.forget(current_user)
        state().accounts.log_out(current_user)
    session.clear()  # with it goes the CSRF token of any page left open by an earlier user


def _address() -> str:
    return request.remote_addr or ""
