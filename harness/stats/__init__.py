"""Statistics over items, seeds and corpora."""
