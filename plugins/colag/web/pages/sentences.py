"""Filtering sentences, and each sentence with its trees and annotations."""

from flask import Blueprint, abort, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from flask_login import login_required
from markupsafe import Markup

import harness

from ... import api
from .. import query
from ..notebook import PATTERN
from ..state import notebook

pages = Blueprint("sentences", __name__)


@pages.get("/sentences")
def browse() -> ResponseReturnValue:
    try:
        found = query.selection()
        page = query.page_of(found.sentences)
    except harness.HarnessError as error:
        return render_template("sentences.html", error=error), 400
    notes = notebook().annotations(page.items[0].id, page.items[-1].id) if page.items else {}
    annotated = {sentence for sentence, _ in notes}
    return render_template("sentences.html", found=found, page=page, annotated=annotated)


@pages.get("/sentences/<id>")
def show(id: str, errors: dict[int, str] | None = None) -> ResponseReturnValue:
    sentence = _sentence(id)
    grammar = query.checked("grammar") or "all"
    chosen = api.select(grammar, values=query.checked_values(), sentence=id)
    named = notebook().grammars()
    licensing = {bits for bits in set(named.values()) if api.select(bits, sentence=id).sentences}
    page = render_template(
        "sentence.html",
        sentence=sentence,
        trees={each: Markup(api.as_svg([each], titled=False)) for each in chosen.derivations},
        licensing={name: bits for name, bits in named.items() if bits in licensing},
        notes=notebook().annotations(sentence.id, sentence.id),
        errors=errors or {},
    )
    return page, 400 if errors else 200


@pages.post("/sentences/<id>")
@login_required
def annotate(id: str) -> ResponseReturnValue:
    """One form holds all the page's annotations, so saving one loses no other that was typed."""
    sentence, errors = _sentence(id), {}
    pressed = note_field(PATTERN)  # the field whose button it was
    for target in (PATTERN, *sentence.derivations.ids.tolist()):
        field = note_field(target)
        if field == request.form.get("save"):
            pressed = field
        if field in request.form:
            try:
                seen = request.form[f"seen-{field}"]
                notebook().annotate(sentence.id, target, request.form[field], seen)
            except harness.HarnessError as error:
                errors[target] = str(error)
    if errors:
        return show(id, errors)
    flash("Saved.", category=pressed)
    return redirect(f"{query.this_url()}#{pressed}", 303)


@pages.get("/annotations")
@login_required
def annotations() -> ResponseReturnValue:
    notes = list(notebook().annotations().items())
    return render_template("annotations.html", page=query.page_of(notes), count=len(notes))


@pages.app_template_global()
def note_field(target: int) -> str:
    return "note-pattern" if target == PATTERN else f"note-{target}"


def _sentence(id: str) -> api.Sentence:
    try:
        return api.get_sentence(id)
    except harness.HarnessError as error:
        abort(404, str(error))
