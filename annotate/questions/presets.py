"""Ready-made sets of questions."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Preset:
    title: str
    instructions: str
    questions: list[dict[str, Any]]


def choice(prompt: str, *labels: str) -> dict[str, Any]:
    return {"name": "label", "kind": "choice", "prompt": prompt, "labels": list(labels)}


KEYWORDS = {"name": "keywords", "kind": "keywords"}

PRESETS = {
    "polarity": Preset(
        "Polarity: positive, negative or neutral",
        "Read each text and decide how **its writer** feels, whatever you feel yourself. "
        "Choose *neutral* when it shows no feeling, or both kinds equally.",
        [choice("How does the writer feel?", "positive", "negative", "neutral")],
    ),
    "russell": Preset(
        "Four moods (Russell): happy, angry, sad or relaxed",
        "Decide which mood each item expresses.\n\n"
        "- **happy**: pleasant, with energy\n"
        "- **angry**: unpleasant, with energy\n"
        "- **sad**: unpleasant, with little energy\n"
        "- **relaxed**: pleasant, with little energy",
        [choice("Which mood does it express?", "happy", "angry", "sad", "relaxed")],
    ),
}
