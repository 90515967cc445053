"""All the sentences of one sample, each marked as copied or new."""

import numpy as np
from flask import Blueprint, render_template

from ..addresses import asked_choice, asked_entry, asked_page, asked_setting, library
from ..excerpts import excerpts_of
from ..lacking import Lacking
from ..standing import MARKS

pages = Blueprint("babble", __name__)

_PAGE_SIZE = 100


@pages.get("/babble")
def show() -> str:
    setting = asked_setting()
    entry = asked_entry(setting) or setting.leading_stages[0]
    groups, lack = {}, None
    try:
        groups["all"] = np.arange(library().size(entry).sentences)
        if entry is not setting.input:
            marks = library().standing(entry, setting).marks
            groups |= {mark.name: np.flatnonzero(marks == code) for code, mark in enumerate(MARKS)}
    except Lacking as lacking:
        lack = lacking
    if not groups:
        return render_template("babble.html", setting=setting, entry=entry, lack=lack)
    shown = asked_choice("show", list(groups))
    paging = asked_page(len(groups[shown]), _PAGE_SIZE)
    return render_template(
        "babble.html",
        setting=setting,
        entry=entry,
        lack=lack,
        marks=[mark for mark in MARKS if mark.name in groups],
        sizes={name: len(group) for name, group in groups.items()},
        shown=shown,
        paging=paging,
        excerpts=excerpts_of(library(), setting, entry, groups[shown][paging.rows], None),
    )
