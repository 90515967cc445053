"""Generating the domain from its rules."""
