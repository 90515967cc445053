"""The CoLAG domain of 3,072 grammars, and its learners (Sakas 2003)."""
