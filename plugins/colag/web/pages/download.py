"""Files to download: a selection as tab-delimited text, or a tree."""

import zlib
from collections.abc import Iterable, Iterator

from flask import Blueprint, Response, abort, render_template
from flask.typing import ResponseReturnValue
from flask_login import current_user

import harness

from ... import api
from .. import query
from ..notebook import PATTERN
from ..state import notebook, state

pages = Blueprint("download", __name__)

# The rows of so few grammars fit in the server's output buffer, so no thread waits for the client.
_FEW_GRAMMARS = 16


@pages.get("/download")
def options() -> ResponseReturnValue:
    found, rows = query.selection(), query.typed("rows") or "derivations"
    api.columns_of(rows)  # refuses an unknown kind
    return render_template("download.html", found=found, chosen_rows=rows)


@pages.get("/download/file")
def file() -> ResponseReturnValue:
    if complaint := query.complaint_of_unread():  # a page can warn of it, but a file cannot
        raise harness.HarnessError(complaint)
    found, rows = query.selection(), query.typed("rows") or "full"
    notes = _note_columns(rows) if query.is_on("annotations") else {}
    pieces = (piece.encode() for piece in api.export(found, rows, notes))
    if query.is_on("gzip"):
        response = _attachment(_gzipped(pieces), f"colag-{rows}.tsv.gz", "application/gzip")
    else:
        response = _attachment(pieces, f"colag-{rows}.tsv", "text/tab-separated-values")
    if rows != "sentences" and len(found.grammars) > _FEW_GRAMMARS:
        if not state().large_downloads.acquire(blocking=False):
            abort(503, "Other large downloads are running. Reload this page in a minute.")
        response.call_on_close(state().large_downloads.release)
    return response


@pages.get(f"/trees/<id>.<any({', '.join(api.TREE_FILES)}):suffix>")
def tree(id: str, suffix: str) -> ResponseReturnValue:
    try:
        derivation = api.get_derivation(id)
    except harness.HarnessError as error:
        abort(404, str(error))
    format, name = api.TREE_FILES[suffix], f"colag-tree-{derivation.id}.{suffix}"
    return _attachment(format.draw([derivation]), name, format.media_type)


def _attachment(content: str | bytes | Iterable[bytes], name: str, mimetype: str) -> Response:
    response = Response(content, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def _note_columns(rows: str) -> dict[str, api.Note]:
    if not current_user.is_authenticated:
        abort(401)
    notes = notebook().annotations()

    def note(sentence: int, derivation: int | None) -> str:
        return notes.get((sentence, PATTERN if derivation is None else derivation), "")

    columns: dict[str, api.Note] = {"pattern_annotation": lambda sentence, _: note(sentence, None)}
    if "tree" in api.columns_of(rows):
        columns["derivation_annotation"] = note
    return columns


def _gzipped(pieces: Iterable[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(level=3, wbits=16 + zlib.MAX_WBITS)  # the 16 asks for gzip's header
    yield from map(packer.compress, pieces)
    yield packer.flush()
