"""From a path to its files, their readers, and an account of what was read."""
