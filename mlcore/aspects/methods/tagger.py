"""The trained tagger: a saved one, or one trained now on the annotated texts."""

from collections.abc import Sequence

from mlcore.aspects.mentions import Guidance, Mention
from mlcore.aspects.tagging.training import train_tagger


def find(texts: Sequence[str], guidance: Guidance) -> list[list[Mention]]:
    tagger = guidance.tagger or train_tagger(guidance.annotated, seed=guidance.seed)
    return tagger.tag(texts, guidance.progress)
