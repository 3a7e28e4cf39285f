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


def clusters(title: str, **moods: str) -> Preset:
    lines = "".join(f"\n- **{mood}**: {also}" for mood, also in moods.items())
    question = choice("Which mood does it express?", *moods)
    return Preset(title, f"Pick the group of moods that fits best.\n{lines}", [question])


def norm(name: str, prompt: str, low: str, high: str) -> dict[str, Any]:
    ends = {"min": 1, "max": 9, "min_label": low, "max_label": high}
    return {"name": name, "kind": "scale", "prompt": prompt, **ends}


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
    "hevner": clusters(
        "Hevner's eight mood clusters",
        dignified="solemn, serious, spiritual",
        sad="mournful, heavy, gloomy",
        dreamy="tender, sentimental, longing",
        serene="calm, soothing, quiet",
        graceful="playful, light, delicate",
        happy="cheerful, bright, merry",
        exciting="dramatic, passionate, restless",
        vigorous="robust, majestic, martial",
    ),
    "mirex": clusters(
        "MIREX's five mood clusters",
        passionate="rousing, confident, boisterous, rowdy",
        cheerful="rollicking, fun, sweet, good-natured",
        wistful="literate, poignant, bittersweet, autumnal, brooding",
        humorous="silly, campy, quirky, whimsical, witty, wry",
        aggressive="fiery, tense, intense, volatile, visceral",
    ),
    "aspects": Preset(
        "Aspect sentiment: what is praised, and what is criticised",
        "Mark each **thing that the writer has an opinion of**, such as *battery life*, "
        "with that opinion. Mark the thing, not the words of praise or blame.",
        [{"name": "aspects", "kind": "spans", "labels": ["positive", "negative", "neutral"]}],
    ),
    "word-norms": Preset(
        "Word norms: each word's valence and arousal, from 1 to 9",
        "Rate how each word makes you feel. Go by your first impression: 5 is neutral.",
        [
            norm("valence", "How pleasant is it?", "unhappy", "happy"),
            norm("arousal", "How stirring is it?", "calm", "excited"),
        ],
    ),
    "point": Preset(
        "A point on the valence-arousal plane",
        "Place each item's mood on the board: pleasant to the right, energetic at the top.",
        [{"name": "mood", "kind": "point"}],
    ),
    "trace": Preset(
        "Mood over time, for audio",
        "While the music plays, keep the dot on the mood that it expresses at that moment: "
        "pleasant to the right, energetic at the top.",
        [{"name": "trace", "kind": "trace"}],
    ),
    "tags": Preset(
        "Free tags",
        "Describe each item in a few words that others would also think of.",
        [{"name": "tags", "kind": "tags"}],
    ),
}
