"""The signs of formats that more than one reader must tell apart."""

import re

_HEADER = re.compile(r"(?im)^[ \t]*@(UTF8\s*$|Begin\s*$|Participants:|ID:)")
MAIN_TIER = re.compile(r"^\*(\w+):[ \t]", re.MULTILINE)


def has_headers(head: str) -> bool:
    """Whether CHAT's headers are at the top, even below a title."""
    return bool(_HEADER.search(head if head.lstrip().startswith("@") else head[:500]))


def starts_with_tiers(head: str) -> bool:
    """Whether these are mostly a transcript's lines, which may have lost their headers."""
    lines = [line for line in head.split("\n") if line[:1].strip() and line[0] not in "%@"]
    return len(MAIN_TIER.findall(head)) > len(lines) / 2


def is_wiki_json(head: str) -> bool:
    """Whether the records are articles. Other tables have these keys too, but not this address."""
    return bool(
        re.match(r'\s*\{\s*"(id|revid|url|title|text)"\s*:', head)
        and re.search(r'"url"\s*:\s*"[^"]*(curid=|wikipedia\.org)|"revid"\s*:', head)
        and re.search(r'"text"\s*:', head)
    )
