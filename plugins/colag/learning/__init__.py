"""Parameter-setting learners, and races between them."""
