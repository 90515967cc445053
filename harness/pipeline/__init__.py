"""The work of each step, from a corpus to its measures, and the plan that joins them."""
