"""A test's items, sorted by where two learners differ."""

from flask import Blueprint, abort, render_template

from harness.helpers.text import public_labels

from ..addresses import asked_choice, asked_entry, asked_page, asked_setting, given, library
from ..differences import ORDERS, Differences, groups_in, is_pseudo, items_of, scores_in
from ..lacking import Lacking
from ..settings import Entry, Setting, leading

pages = Blueprint("items", __name__)

_PAGE_SIZE = 50


@pages.get("/items")
def show() -> str:
    setting = asked_setting()
    scored: dict[str, list[Entry]] = {}
    for entry in setting.entries:
        for metric in entry.sample.item_metrics:
            scored.setdefault(metric, []).append(entry)
    if not scored:
        raise library().remedies.for_items()
    tests = {name: metric for metric, name in public_labels(scored).items()}
    test = asked_choice("test", list(tests))
    entries = scored[tests[test]]
    first, second = _asked_two(setting, entries, test)
    ours, theirs = (items_of(library(), entry, tests[test]) for entry in (first, second))
    scores, groups = scores_in(ours, theirs), groups_in(ours)
    if not scores:
        raise Lacking(f"The items of {test} have no score by which to compare two learners.")
    score, order = asked_choice("score", scores), asked_choice("order", list(ORDERS))
    group = asked_choice("paradigm", groups) if groups and given("paradigm") else ""
    differences = Differences.of(ours, theirs, score, group)
    paging = asked_page(len(differences), _PAGE_SIZE)
    return render_template(
        "items.html",
        setting=setting,
        tests=tests,
        test=test,
        samples=[(entry.name, entry.title) for entry in entries],
        first=first,
        second=second,
        scores={name: name.replace("_", " ") for name in scores},
        score=score,
        orders=ORDERS,
        order=order,
        groups={"": "all", **{name: name for name in groups}} if groups else {},
        group=group,
        first_leads=int((differences.gaps > 0).sum()),
        second_leads=int((differences.gaps < 0).sum()),
        is_pseudo=is_pseudo(ours) or is_pseudo(theirs),
        paging=paging,
        rows=differences.rows(order, paging.rows),
    )


def _asked_two(setting: Setting, entries: list[Entry], test: str) -> tuple[Entry, Entry]:
    """By default two learners at their best or, of a lone learner, its best stage and its first."""
    best = [each for each in map(leading, setting.learners.values()) if each in entries]
    defaults = [*best, *entries]
    first = asked_entry(setting, "first") or defaults[0]
    second = asked_entry(setting, "second") or next((e for e in defaults if e is not first), first)
    for entry in (first, second):
        if entry not in entries:
            abort(404, f"{entry.title} has no items of {test}.")
    return first, second
