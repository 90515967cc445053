"""Checks on what users type."""

import hashlib

import harness


def check_length(text: str, what: str, most: int, least: int = 0) -> str:
    if len(text) > most:
        raise harness.HarnessError(
            f"{what} has {len(text):,} characters. Shorten it to {most:,} or fewer."
        )
    if len(text) < least:
        remedy = f"is too short. Give it {least} characters or more" if text else "is missing"
        raise harness.HarnessError(f"{what} {remedy}.")
    return text


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
