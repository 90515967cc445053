"""Showing a run: in the terminal, as a page, and as files for a paper."""
