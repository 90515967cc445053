"""Telling what a user's file is, and writing files safely."""

from ..base.files import file_digest, read_versioned, replacing
from ..base.folders import download_folder
from ..base.labels import by_number
from ..base.limits import check_unpacked
from ..base.opening import format_suffix, read_head
from ..base.output import refuse_to_replace, write_keeping_older, write_output
from ..reading.repeats import repeated_files
from ..reading.strays import why_stray

__all__ = [
    "by_number",
    "check_unpacked",
    "download_folder",
    "file_digest",
    "format_suffix",
    "read_head",
    "read_versioned",
    "refuse_to_replace",
    "repeated_files",
    "replacing",
    "why_stray",
    "write_keeping_older",
    "write_output",
]
