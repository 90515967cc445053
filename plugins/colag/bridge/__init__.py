"""CoLAG languages as a corpus, with a parser and a metric, for any model."""
