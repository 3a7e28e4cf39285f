"""How well found terms match marked ones."""

from collections.abc import Sequence

from mlcore.aspects.mentions import Annotated, Mention


def score_mentions(
    found: Sequence[Sequence[Mention]], annotated: Sequence[Annotated]
) -> dict[str, float | None]:
    """Exact-span precision, recall and F1, and polarity accuracy on the terms that both have."""
    given = {(row, *m[:2]): m.polarity for row, mentions in enumerate(found) for m in mentions}
    marked = {
        (row, *m[:2]): m.polarity for row, text in enumerate(annotated) for m in text.mentions
    }
    both = given.keys() & marked.keys()
    agreed = [given[span] == marked[span] for span in both if given[span] and marked[span]]
    return {
        "precision": len(both) / max(len(given), 1),
        "recall": len(both) / max(len(marked), 1),
        "f1": 2 * len(both) / max(len(given) + len(marked), 1),
        "polarity_accuracy": sum(agreed) / len(agreed) if agreed else None,
    }
