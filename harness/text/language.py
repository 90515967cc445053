"""Keeping a parser's default model from text that is plainly in another language."""

from collections import Counter
from collections.abc import Sequence

from ..base.errors import HarnessError

_PASSAGES = 20


def require_language(sentences: Sequence[str], language: str, corpus: str, parser: str) -> None:
    from py3langid import classify

    # Single utterances are too short to judge, so they are judged in passages from all over.
    passages = [" ".join(sentences[start::_PASSAGES][:40]) for start in range(_PASSAGES)]
    votes = Counter(classify(passage)[0] for passage in passages if len(passage) >= 200)
    if not votes and len(whole := " ".join(sentences)) >= 100:
        votes[classify(whole)[0]] = 1
    if votes[language] * 4 < votes.total():
        found = votes.most_common(1)[0][0]
        raise HarnessError(
            f"{corpus}: the language looks like {found!r}, but {parser} would use its model for "
            f"{language!r}. Give --parser {parser}:language={found} or {parser}:model=FILE; "
            f"language={language} insists."
        )
