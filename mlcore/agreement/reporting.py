"""The agreement report on a single-choice question, ready for JSON."""

from typing import Any

import numpy as np
import pandas as pd

from mlcore.aggregation.evidence import Evidence, gather
from mlcore.aggregation.ids import as_text
from mlcore.agreement.alpha import alpha, count_table
from mlcore.agreement.kappa import fleiss_kappa


def report(votes: pd.DataFrame, *, seed: int = 0) -> dict[str, Any]:
    """`per_label` and `per_annotator` are keyed by name. With no score, `reason` says why."""
    evidence = gather(votes)
    counts = count_table(evidence.item, evidence.label, len(evidence.labels))
    overall = alpha(counts, seed=seed)
    per_label = {}
    for code, name in enumerate(as_text(evidence.labels)):
        chosen = (evidence.label == code).astype(np.intp)
        score = alpha(count_table(evidence.item, chosen, 2), seed=seed)
        per_label[name] = {
            "votes": int(chosen.sum()),
            "alpha": score.value,
            "alpha_interval": score.interval,
        }
    return {
        "alpha": overall.value,
        "alpha_interval": overall.interval,
        "fleiss_kappa": fleiss_kappa(counts),
        "reason": _reason(evidence) if overall.value is None else None,
        "counts": {
            "items": len(evidence.items),
            "annotators": len(evidence.annotators),
            "votes": len(evidence.item),
            "items_with_overlap": counts.shape[0],
        },
        "per_label": per_label,
        "per_annotator": _per_annotator(evidence),
    }


def _per_annotator(evidence: Evidence) -> dict[str, Any]:
    others = evidence.votes[evidence.item] - 1
    share = (evidence.counts[evidence.item, evidence.label] - 1) / np.maximum(others, 1)
    rows = zip(
        as_text(evidence.annotators),
        np.bincount(evidence.annotator).tolist(),
        np.bincount(evidence.annotator, others > 0).tolist(),
        np.bincount(evidence.annotator, share).tolist(),
        strict=True,
    )
    return {
        name: {"votes": votes, "agreement": agreed / shared if shared else None}
        for name, votes, shared, agreed in rows
    }


def _reason(evidence: Evidence) -> str:
    if not len(evidence.item):
        return "There are no answers yet."
    if len(evidence.annotators) == 1:
        return "Only one annotator has answered, and agreement takes two."
    if evidence.votes.max() < 2:
        return "No item has answers from two annotators, so there is nothing to compare."
    return "Every answer on the shared items is the same, so agreement cannot be told from chance."
