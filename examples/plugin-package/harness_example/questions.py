import harness


class Questions(harness.Metric):
    """The share of sentences that are questions."""

    mark: str = "?"
    """What a question ends with."""

    def measure(self, sample, input):
        questions = sum(sentence.endswith(self.mark) for sentence in sample.sentences)
        return {"questions": questions / len(sample.sentences)}
