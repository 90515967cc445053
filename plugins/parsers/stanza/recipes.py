"""The sizes of the networks, as Stanza's own training options. Both recipes suit a laptop."""

from typing import Any

Recipe = dict[str, dict[str, Any]]

_WORDS = {"pretrain": False, "word_cutoff": 2, "optim": "adam", "beta2": 0.95}
# Shared hidden units spare the tagger a bilinear layer for each feature, the slowest part.
_TAGGER = {**_WORDS, "share_hid": True, "augment_nopunct": 0.1}
_PARSER = {**_WORDS, "char": False, "use_xpos": False, "use_ufeats": False, "weight_decay": 0}

SMALL: Recipe = {
    "tokenize": {
        "hidden_dim": 48, "hierarchical": False,
        "dropout": 0.1, "unit_dropout": 0.05, "lr0": 1e-2,
    },
    "mwt": {"hidden_dim": 64, "emb_dim": 32, "dropout": 0.2, "emb_dropout": 0.2, "lr": 3e-3},
    "pos": {
        **_TAGGER,
        "char_emb_dim": 32, "char_hidden_dim": 64, "transformed_dim": 64, "word_emb_dim": 64,
        "hidden_dim": 96, "num_layers": 2, "deep_biaff_hidden_dim": 128,
        "dropout": 0.25, "word_dropout": 0.1, "lr": 6e-3,
    },
    "depparse": {
        **_PARSER,
        "word_emb_dim": 48, "tag_emb_dim": 32,
        "hidden_dim": 128, "num_layers": 2, "deep_biaff_hidden_dim": 64,
        "dropout": 0.25, "word_dropout": 0.1, "lr": 6e-3,
    },
}  # fmt: skip

_HASTY = {"num_layers": 1, "dropout": 0.05, "word_dropout": 0.02, "lr": 2e-2}
TOY: Recipe = {
    "tokenize": {**SMALL["tokenize"], "emb_dim": 16, "hidden_dim": 16, "lr0": 3e-2},
    "mwt": {"dict_only": True},
    "pos": {
        **_TAGGER,
        **_HASTY,
        "char": False, "word_emb_dim": 32, "hidden_dim": 32, "deep_biaff_hidden_dim": 48,
    },
    "depparse": {
        **_PARSER,
        **_HASTY,
        "word_emb_dim": 16, "tag_emb_dim": 16, "hidden_dim": 48, "deep_biaff_hidden_dim": 24,
        "linearization": False, "distance": False,
    },
}  # fmt: skip
