import harness


class Backwards(harness.Rearing):
    """Each sentence with its words in reverse, as no human language has them."""

    def rear(self, text):
        for sentence in text.sentences:
            body = sentence.rstrip(".?!")
            yield " ".join(reversed(body.split())) + sentence[len(body) :]
