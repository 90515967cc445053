"""The source that the corpus, the parser, the metric and the learners all cite."""

SAKAS_2003 = (
    "Sakas, W. G. (2003). A word-order database for testing computational models of language "
    "acquisition. Proceedings of ACL."
)
