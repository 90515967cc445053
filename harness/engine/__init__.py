"""A graph of cached steps, and the loop that runs it. It knows nothing of linguistics."""
