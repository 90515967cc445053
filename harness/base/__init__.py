"""Errors, files, labels and options: what every other part uses."""
