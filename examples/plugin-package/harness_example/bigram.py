import json
import random
from itertools import pairwise

import harness


class Bigram(harness.Model):
    """Picks each word by the one before it."""

    def learn(self, training):
        for share in (0.01, 0.1, 1):
            folder, following = training.new_folder(), {}
            for sentence in training.sentences[: 1 + int(share * len(training.sentences))]:
                for word, after in pairwise(["", *sentence.split(), ""]):
                    following.setdefault(word, []).append(after)
            (folder / "following.json").write_text(json.dumps(following))
            yield harness.Snapshot(folder, words_seen=round(share * training.words))

    def babble(self, snapshot, babbling):
        following = json.loads((snapshot / "following.json").read_text())
        while words := [random.choice(following[""])]:
            while word := random.choice(following[words[-1]]):
                words.append(word)
            yield " ".join(words)
