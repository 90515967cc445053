"""The training, sampling and scoring loops that neural models share. Any plugin may use them."""
