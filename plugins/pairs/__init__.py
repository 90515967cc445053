"""Reading and scoring minimal pairs, for any plugin that tests a learner on them."""
