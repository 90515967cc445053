"""The words that the other pages use, explained."""

from flask import Blueprint, render_template

pages = Blueprint("terms", __name__)


@pages.get("/terms")
def show() -> str:
    return render_template("terms.html")
