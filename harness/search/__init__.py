"""Searching dependency trees with Grew's requests."""
