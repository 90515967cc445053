"""A test's items, sorted by where two learners differ."""

from flask import Blueprint, abort, render_template

from harness.helpers.text import public_labels

from ..addresses import asked_choice, asked_page, asked_setting, given, library
from ..differences import (
    ORDERS,
    Differences,
    Scorer,
    groups_in,
    is_pseudo,
    items_of,
    scorers_of,
    scores_in,
)
from ..lacking import Lacking
from ..settings import Entry, Setting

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
    metric = tests[test]
    scorers = [each for entry in scored[metric] for each in scorers_of(library(), entry, metric)]
    first, second = _asked_two(setting, scorers, test)
    ours, theirs = (items_of(library(), each, metric) for each in (first, second))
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
        samples=[(each.name, each.title) for each in scorers],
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


def _asked_two(setting: Setting, scorers: list[Scorer], test: str) -> tuple[Scorer, Scorer]:
    """By default two learners at their best or, of a lone learner, its best stage and its first."""

    def asked(key: str) -> Scorer | None:
        name = given(key)
        found = next((each for each in scorers if each.name == name), None)
        if name and not found:
            abort(404, f"{name} has no items of {test}.")
        return found

    best = setting.leading_stages
    defaults = sorted(scorers, key=lambda each: each.entry not in best)
    first = asked("first") or defaults[0]
    return first, asked("second") or next((each for each in defaults if each != first), first)
