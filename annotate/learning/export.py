"""The model's labels, as columns of their own in the labels export."""

from typing import Any

import orjson

from annotate.exports.labelled import LabelledItem
from annotate.exports.labels import Columns
from annotate.exports.sheet import value_type
from annotate.learning.models import Guess
from annotate.studies.models import Study
from moodcrowd.database import stream_rows


def model_columns(study: Study) -> Columns:
    """Filled only where the crowd has given no label. `label` is always the crowd's own."""
    main = study.questionnaire.main
    guesses = Guess.objects.filter(item__study=study, question=main.name if main else "")
    rows = stream_rows(
        guesses.order_by("item").values_list("item", "value", "confidence", "version")
    )
    ahead: Any = (0,)

    def cells(item: LabelledItem) -> list[Any]:
        nonlocal ahead
        while ahead and ahead[0] < item.pk:  # Both run in item order, so memory stays flat.
            ahead = next(rows, None)
        if main and ahead and ahead[0] == item.pk and item.verdict.value is None:
            return [main.current(orjson.loads(ahead[1])), *ahead[2:]]
        return [None] * 3

    types = {"model_label": value_type(main), "model_confidence": float, "model_version": int}
    return Columns(types, cells)
