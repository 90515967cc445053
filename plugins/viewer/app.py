"""The Flask application."""

import math

from flask import Flask

from harness.helpers.serving import create_site

from . import addresses, chart
from .library import Library
from .memory import release_unused
from .pages import babble, catena, errors, items, search, sentence, terms


def create_app(library: Library) -> Flask:
    remedy = "Open the address that `harness view` printed."
    app = create_site(__name__, {"127.0.0.1", "localhost"}, remedy, any_number=False)
    app.jinja_env.trim_blocks = False  # it would run a line that ends in a tag into the next
    app.extensions["library"] = library
    app.before_request(library.refresh)
    app.teardown_request(lambda _: release_unused())
    for module in (babble, catena, errors, items, search, sentence, terms):
        app.register_blueprint(module.pages)
    app.jinja_env.filters.update(rate=_rate, fixed=_fixed)
    app.jinja_env.globals.update(
        library=library,
        given=addresses.given,
        link=addresses.link,
        layout=chart,
    )
    return app


def _rate(value: float) -> str:
    """With three figures that say something, as in 412, 4.12 and 0.0412."""
    if value <= 0:
        return "0"
    decimals = min(4, max(0, 2 - math.floor(math.log10(value))))
    return f"{value:,.{decimals}f}"


def _fixed(value: float | None, decimals: int = 2) -> str:
    """With a real minus sign, and a dash for no value."""
    if value is None or math.isnan(value):
        return "–"
    return f"{value:z,.{decimals}f}".replace("-", "−")
