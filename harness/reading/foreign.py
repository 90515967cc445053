"""Formats that no built-in reader reads, and that must not pass for plain text."""

import re

from ..base.opening import ENCODING_REMEDY, File, format_suffix

_BY_START = {
    "a PDF file": r"%PDF-",
    "an Office document or a zip": r"PK\x03\x04|\ufffd{1,2}\x11\u0871\x1a",
    "a tar archive": r"(?s:.{100,257})ustar[\x00 ]",
    "an RTF document": r"\{\\rtf",
    "a web page": r"(?i:\s*<(!doctype html|html)\b)",
    "an XML file": r"\s*<\?xml|\s*<([\w:]+)( [^<>]*)?>\s*<[\w:!]",
    "a JSON document": r'\s*(\[\s*\{|\{\s*"|\[\s*"[^\n]*"\s*[],])',
    "a Praat TextGrid": r'File type = "ooTextFile',
    "a LaTeX document": r"(%.*\n|\s)*\\documentclass",
    "a Git LFS pointer": r"version https://git-lfs",
}
_BY_SUFFIX = {
    "a web page": (".html", ".htm", ".xhtml"),
    "an XML file": (".xml", ".tmx"),
    "a JSON document": (".json",),
}
_BINARY = "binary, or not UTF-8"
_REMEDIES = {
    "a tar archive": "Unpack it",
    "a Praat TextGrid": "Import it into ELAN, and give the .eaf file",
    "a JSON document": "Save it as JSON Lines or CSV",
    _BINARY: ENCODING_REMEDY,
}
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a]")
_UTF_16_MARK = "\ufffd\ufffd"


def foreign_format(file: File, head: str) -> str:
    """What the file is, such as `a PDF file`, or the empty string if it may be text."""
    for name, start in _BY_START.items():
        if re.match(start, head):
            return name
    # A stray control character is no reason to refuse a text.
    if len(_NOT_TEXT.findall(head)) > max(2, len(head) // 50):
        return "" if head.startswith(_UTF_16_MARK) and "\n" in head else _BINARY
    return next((name for name, ends in _BY_SUFFIX.items() if format_suffix(file) in ends), "")


def remedy_for(foreign: str) -> str:
    return _REMEDIES.get(foreign, "Save it as UTF-8 text or CSV")
