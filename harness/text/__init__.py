"""Sentences, utterances and trees."""
