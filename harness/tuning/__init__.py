"""Searching a model's options for the lowest validation loss."""
