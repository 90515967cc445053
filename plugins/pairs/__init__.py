"""Reading files of minimal pairs, for any plugin that tests a learner on them."""
