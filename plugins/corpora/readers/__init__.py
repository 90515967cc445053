"""Readers of the formats that corpora come in, and what they share."""
