"""The files in a folder that are no part of its data, by their paths within it."""

import re

_HIDDEN = re.compile(r"(^|/)(\.|__MACOSX/|~\$)|~$|(^|/)(thumbs\.db|desktop\.ini)$", re.IGNORECASE)
# These stay out whatever they hold: a README may quote the data, and metadata is often a table.
_SURELY_NOTES = re.compile(
    r"(^|/)0?(read_?me([-_. ][^/]*)?\.(txt|md|rst)|read_?me|metadata(\.txt)?"
    r"|(metadata([-_. ][^/]*)?|manifest|info)\.(csv|tsv|jsonl?|parquet|xlsx?))$",
    re.IGNORECASE,
)
# `LICENSE-MIT` and `license_terms.txt` are notes, and `License to Kill.txt` is not.
_LIKELY_NOTES = re.compile(
    r"(^|/)0?((read_?me|metadata)([-_. ][^/]*)?|(?-i:LICEN[CS]E|licen[cs]e|COPYING)[-_.][^/ ]*"
    r"|(licen[cs]e|copying|citation|changelog|contributing|info|notice|manifest"
    r"|(md5|sha\d*|b2|check)sums)(\.\w+)?)$",
    re.IGNORECASE,
)


def why_stray(name: str, has_data_format: bool = False) -> str:
    """Why a file is no part of the data, such as `hidden or system file`, or the empty string.

    `has_data_format` says that it is more than plain text, as `info.cha` is.
    """
    if _HIDDEN.search(name):
        return "hidden or system file"
    is_notes = _SURELY_NOTES.search(name) or (not has_data_format and _LIKELY_NOTES.search(name))
    return "about the corpus" if is_notes else ""
