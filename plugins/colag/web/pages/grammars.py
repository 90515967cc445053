"""Choosing, saving and comparing grammars."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import login_required

import harness

from ... import api
from .. import query
from ..state import notebook

pages = Blueprint("grammars", __name__)

_COMPARED = {"first": "english", "second": "french"}


@pages.get("/")
def choose(name_error: str = "") -> ResponseReturnValue:
    try:
        values = _chosen_values()
    except harness.HarnessError as error:
        return render_template("grammars.html", values=query.typed_values(), error=error), 400
    bits = api.write_bits(values)
    page = render_template(
        "grammars.html", values=values, bits=bits, found=api.select(bits), name_error=name_error
    )
    return page, 400 if name_error else 200


@pages.post("/")
@login_required
def save() -> ResponseReturnValue:
    try:
        notebook().save_grammar(request.form["name"], _chosen_values())
    except harness.HarnessError as error:
        return choose(name_error=str(error))
    flash("The grammar is saved.")
    return redirect(query.this_url(), 303)


@pages.post("/grammars/delete")
@login_required
def delete() -> ResponseReturnValue:
    if not (bits := notebook().delete_grammar(request.form["name"])):
        abort(404, "You have no grammar of that name.")
    flash("The grammar is deleted. Its values are set below, in case you want to save it again.")
    return redirect(url_for(".choose", grammar=bits), 303)


@pages.get("/compare")
def compare() -> ResponseReturnValue:
    chosen = {key: query.as_bits(key, default) for key, default in _COMPARED.items()}
    try:
        if any(query.typed(f"{key}_typed") for key in _COMPARED):
            return redirect(url_for(".compare", **_typed_or_chosen(), _anchor="shared"))
        found = api.compare(*(query.checked(key) or default for key, default in _COMPARED.items()))
    except harness.HarnessError as error:
        return render_template("compare.html", error=error, **chosen), 400
    return render_template("compare.html", **found._asdict(), **chosen)


def _typed_or_chosen() -> dict[str, Any]:
    """The bits of the two grammars. What is typed counts before what its menu shows."""
    bits = {}
    for key, default in _COMPARED.items():
        text = query.checked(f"{key}_typed") or query.checked(key) or default
        bits[key] = api.write_bits(api.read_values(text))
    return bits


def _chosen_values() -> dict[str, int]:
    return api.checked_values(
        {**api.read_values(query.checked("grammar") or "all"), **query.checked_values()}
    )
