"""The first page, and a search's curves and sentences."""

from difflib import get_close_matches

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

import harness

from ..addresses import asked_choice, asked_entry, asked_page, asked_query, asked_setting, library
from ..chart import charts_of
from ..excerpts import excerpts_of
from ..queries import Query
from ..rates import Result, search
from ..settings import Setting

pages = Blueprint("search", __name__)

_PAGE_SIZE = 30


@pages.get("/")
def show() -> ResponseReturnValue:
    setting = asked_setting()
    try:
        query = asked_query(setting)
        if query is None:
            return render_template("start.html", setting=setting)
        results = search(library(), setting, query)
    except harness.HarnessError as error:
        return render_template("start.html", setting=setting, error=str(error)), 400
    return _results_page(setting, query, results)


def _results_page(setting: Setting, query: Query, results: list[Result]) -> str:
    if not any(result.all for result in results):
        return render_template("start.html", setting=setting, lack=results[0].lacking)
    has_clean = any(result.clean for result in results)
    only_clean = asked_choice("count", ["all", "clean"] if has_clean else ["all"]) == "clean"
    counts = {each.entry: count for each in results if (count := each.count(only_clean))}
    defaults = [each for each in setting.leading_stages if each in counts] or list(counts)
    entry = asked_entry(setting) or defaults[0]
    chosen = next(result for result in results if result.entry is entry)
    found = counts[entry].sentences.tolist() if entry in counts else []
    paging = asked_page(len(found), _PAGE_SIZE)
    return render_template(
        "search.html",
        setting=setting,
        query=query,
        results=results,
        chosen=chosen,
        is_found=any(len(each.all.sentences) for each in results if each.all),
        similar_names=get_close_matches(query.typed, library().constructions, 1, cutoff=0.8),
        has_clean=has_clean,
        only_clean=only_clean,
        charts=charts_of({entry: count.rate for entry, count in counts.items()}),
        paging=paging,
        excerpts=excerpts_of(library(), setting, entry, found[paging.rows], query),
    )
