"""What a model learns from: texts, the crowd's soft labels, and its highlights."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import orjson
import pandas as pd

from annotate.consensus.ballots import BallotBox
from annotate.items.models import Item
from annotate.questions.kinds.keywords import Keywords
from annotate.questions.question import Question
from annotate.studies.models import Study
from mlcore.evaluation.splits import draws_the_lot, held_out
from moodcrowd.database import json_text, stream_rows

MOST_TAGS = 50
MOST_UNLABELLED = 5000


@dataclass
class Lessons:
    study: Study
    question: Question
    items: pd.DataFrame
    """By item id: `key, text, value, confidence, detail`. A tie's value is None."""

    @classmethod
    def of(cls, study: Study, question: Question) -> Self:
        verdicts = study.verdicts.filter(question=question.name).exclude(item__text="")
        verdicts = verdicts.filter(item__role__in=[Item.Role.TASK, Item.Role.GOLD])
        fields = ("item_id", "item__key", "item__text", "confidence", "value", "detail")
        rows = [
            (*plain, orjson.loads(value or "null"), orjson.loads(detail or "null"))
            for *plain, value, detail in stream_rows(verdicts.order_by("item").values_list(*fields))
        ]
        columns = ["item", "key", "text", "confidence", "value", "detail"]
        return cls(
            study, question, pd.DataFrame(rows, columns=columns, dtype=object).set_index("item")
        )

    @cached_property
    def is_held_out(self) -> pd.Series:
        """An item that a version was trained on, or its near-duplicate, never comes to be."""
        return pd.Series(held_out(self.items["text"]), self.items.index, dtype=bool)

    @cached_property
    def exam(self) -> pd.DataFrame:
        """The held-out items that have a right answer, which a tie has not."""
        return self.items[self.is_held_out & self.items["value"].notna()]

    @cached_property
    def unlabelled(self) -> pd.Series:
        """Texts that show a model what the study is like, less those that draw the held-out lot."""
        items = self.study.items.filter(role=Item.Role.TASK, answered=0).order_by("position")
        texts = pd.Series(dict(items.values_list("pk", "text")[:MOST_UNLABELLED]), dtype=object)
        texts = texts.drop(self.items.index, errors="ignore")
        return texts[~texts.map(draws_the_lot).astype(bool)]

    @cached_property
    def targets(self) -> pd.DataFrame:
        """Item by label: probabilities, or the numbers that a regression is to give."""
        items = self.items
        if self.question.learning_task == "regression":
            numbers = items["value"].map(lambda v: v if isinstance(v, list) else [v]).tolist()
            return pd.DataFrame(numbers, items.index, self.question.number_names, dtype=float)
        shares = list(map(self.shares, items["value"], items["confidence"], items["detail"]))
        commonest = Counter(label for share in shares for label in share).most_common(MOST_TAGS)
        labels = getattr(self.question, "labels", None) or [label for label, _ in commonest]
        return pd.DataFrame(shares, items.index, labels, dtype=float).fillna(0)

    def shares(self, value: Any, confidence: float, detail: Any) -> dict[str, float]:
        """A ruling or a gold label is certain, whatever the crowd's probabilities were."""
        if confidence < 1 and detail and hasattr(self.question, "labels"):
            return dict(detail)
        return dict.fromkeys(self.question.picks(value) if value else [], 1.0)

    @cached_property
    def keywords(self) -> pd.DataFrame | None:
        """`item, annotator, keywords`, if the study asks for any."""
        for question in self.study.questionnaire.of_kind(Keywords):
            votes = BallotBox(self.study).ballots(question).votes
            return votes[["item", "annotator"]].assign(keywords=votes["value"])
        return None

    def highlights(self, items: pd.Index) -> list[Any] | None:
        if self.keywords is None:
            return None
        by_item: dict[int, list[Any]] = {}
        for item, spans in zip(
            self.keywords["item"].tolist(), self.keywords["keywords"], strict=True
        ):
            by_item.setdefault(item, []).append(spans)
        return [by_item.get(item) for item in items]

    @cached_property
    def snapshot(self) -> bytes:
        """Each item's part and target, as the JSON lines that are kept beside the model."""
        rows = zip(
            self.items["key"],
            self.is_held_out,
            self.targets.round(2).to_dict("records"),
            strict=True,
        )
        lines = (
            json_text({"item": key, "split": "test" if held else "train", "target": target})
            for key, held, target in rows
        )
        return "\n".join(lines).encode()

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.snapshot).hexdigest()
