"""The input in the order in which a child might have heard it."""

from collections.abc import Sequence
from typing import Literal

import harness


class Ordered(harness.Rearing):
    """The input in the order of its transcripts, or of the child's age, and not shuffled."""

    sets_order = True

    by: Literal["transcript", "age"] = "transcript"
    """`transcript` is the order in which the corpus was read. `age` starts with the youngest."""

    def rear(self, text: harness.Sample) -> list[int]:
        utterances, keys = text.utterances, ["document", "position"]
        if self.by == "age":
            if utterances["age_months"].isna().all():
                raise harness.HarnessError(
                    "the corpus gives no ages. Use transcripts or a table that "
                    "has them, or leave out by=age."
                )
            keys = ["age_months", *keys]
        return list(utterances.sort_values(keys, na_position="last").index)

    def describe(self, text: harness.Sample, removed: Sequence[int]) -> harness.Findings:
        undated = int(text.utterances["age_months"].isna().sum())
        if self.by != "age" or not undated:
            return harness.Findings()
        statement = f"{undated:,} sentences have no child's age, and were heard last."
        return harness.Findings({"sentences_without_age": undated}, statements=[statement])

    def methods(self) -> str:
        order = "the child's age" if self.by == "age" else "the transcripts"
        return f"Ordered learners heard the input in the order of {order}, in every pass."
