"""The opinions in some texts, and their summary by aspect."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from mlcore.aspects.grouping import group_terms
from mlcore.aspects.mentions import METHODS, Guidance
from mlcore.aspects.polarity import polarity_name, span_scores
from mlcore.aspects.sentences import split_sentences

COLUMNS = ["row", "term", "start", "end", "polarity", "aspect", "sentence_start", "sentence_end"]


def find_opinions(
    texts: Sequence[str],
    method: str | None = None,
    guidance: Guidance | None = None,
    *,
    group_by_meaning: bool = False,
) -> pd.DataFrame:
    """A row for each mention of an aspect, in reading order, with the `COLUMNS`.

    The default method is the tagger where the guidance has one or has annotated texts, and
    otherwise seed words, which needs no download.
    """
    guidance = guidance or Guidance()
    method = method or ("tagger" if guidance.tagger or guidance.annotated else "seed-words")
    rows = []
    for row, (text, found) in enumerate(zip(texts, METHODS[method](texts, guidance), strict=True)):
        sentences = split_sentences(text) if found else []
        scores, place = span_scores(sentences, [mention[:2] for mention in found]), 0
        for (start, end, polarity, aspect), score in zip(found, scores, strict=True):
            while place + 1 < len(sentences) and sentences[place][-1].end <= start:
                place += 1
            around = (sentences[place][0].start, max(sentences[place][-1].end, end))
            polarity = polarity or polarity_name(score)
            rows.append((row, text[start:end], start, end, polarity, aspect, *around))
    table = pd.DataFrame(rows, columns=COLUMNS)
    terms = table["term"].tolist()
    given = {term: aspect for _, term, _, _, _, aspect, *_ in rows if aspect} | {**guidance.seeds}
    aspects = group_terms(terms, given=given, by_meaning=group_by_meaning)
    return table.assign(aspect=[aspects[term] for term in terms])


def summarise(
    opinions: pd.DataFrame, texts: Sequence[str], *, examples: int = 3
) -> list[dict[str, Any]]:
    """For each aspect, the most discussed first: its counts, terms and some sentences, as JSON.

    Give the rows of one product's reviews for that product's summary. `score` runs from -1 to 1.
    Each example's `start` and `end` mark the term within its `sentence`.
    """
    summary = []
    for aspect, rows in opinions.groupby("aspect", sort=False):
        counts = {name: int((rows["polarity"] == name).sum()) for name in ("positive", "negative")}
        shown = rows.drop_duplicates(["row", "sentence_start"]).groupby("polarity").head(examples)
        summary.append(
            {
                "aspect": aspect,
                "mentions": len(rows),
                **counts,
                "neutral": len(rows) - sum(counts.values()),
                "score": (counts["positive"] - counts["negative"]) / len(rows),
                "terms": rows["term"].str.lower().value_counts().index.tolist(),
                "examples": [_example(row, texts) for row in shown.itertuples()],
            }
        )
    return sorted(summary, key=lambda entry: -entry["mentions"])


def _example(mention: Any, texts: Sequence[str]) -> dict[str, Any]:
    return {
        "row": mention.row,
        "sentence": texts[mention.row][mention.sentence_start : mention.sentence_end],
        "start": mention.start - mention.sentence_start,
        "end": mention.end - mention.sentence_start,
        "polarity": mention.polarity,
    }
