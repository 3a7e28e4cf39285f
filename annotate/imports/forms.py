"""The choices on the preview page."""

from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict

from annotate.imports.actions import Options
from annotate.imports.preview import Reading
from annotate.studies.models import Study

NO_COLUMN = "(none)"
ROLE_TITLES = {
    "item": "Item's id",
    "text": "Text",
    "audio": "Audio file",
    "annotator": "Annotator",
    "truth": "Right answer",
}


class OptionsForm(forms.Form):
    truth = forms.ChoiceField(
        label="Items that have a right answer",
        widget=forms.RadioSelect,
        required=False,
        initial="",
        choices=[
            ("", "Stay ordinary items: the answer only scores the crowd"),
            ("gold", "Become gold items: hidden checks on annotators"),
            ("practice", "Become practice items: annotators start with them"),
        ],
    )
    add_labels = forms.BooleanField(label="Add the labels that the study lacks", required=False)
    remove_near_duplicates = forms.BooleanField(
        label="Leave out near-duplicates",
        required=False,
        help_text="Texts that repeat an earlier one, but for case, links, mentions or a few words.",
    )
    tweet_filters = forms.BooleanField(
        label="Apply the tweet filters",
        required=False,
        help_text="Leaves out retweets, texts under 80 characters, and those with over 4 hashtags.",
    )
    title = forms.CharField(
        max_length=200, required=False, help_text="Left empty, it is taken from the file."
    )

    def options(self) -> Options:
        chosen = dict(self.cleaned_data)
        truth = chosen.pop("truth")
        del chosen["title"]
        columns = chosen_columns(self.data)
        return Options(columns, gold=truth == "gold", practice=truth == "practice", **chosen)


class ColumnChoice(NamedTuple):
    role: str
    title: str
    found: str
    chosen: str
    candidates: list[str]
    is_unclear: bool


def prefixed(data: Any, prefix: str) -> dict[str, str]:
    return {
        name.removeprefix(prefix): value
        for name, value in data.items()
        if name.startswith(prefix) and value and "\0" not in name + value
    }


def chosen_columns(data: Any) -> dict[str, str]:
    chosen = prefixed(data, "column-")
    return {role: "" if name == NO_COLUMN else name for role, name in chosen.items()}


def column_choices(reading: Reading, study: Study | None, data: QueryDict) -> list[ColumnChoice]:
    """A choice for each role that this file could have, and for any that is unclear."""
    chosen, unclear = prefixed(data, "column-"), reading.unclear or {}
    roles = [role for role in ROLE_TITLES if role != "audio" or reading.audio_files]
    if study and reading.layout != "items":
        roles += study.questionnaire.by_name
    roles += [*chosen, *([unclear["role"]] if unclear else [])]
    choices = []
    for role in dict.fromkeys(roles):
        is_unclear, found = role == unclear.get("role"), reading.roles.get(role, "")
        names = [*(unclear["candidates"] if is_unclear else reading.columns), found]
        names = [n for n in dict.fromkeys([*names, chosen.get(role)]) if n and n != NO_COLUMN]
        title = ROLE_TITLES.get(role, f"Answers to “{role}”")
        choices.append(ColumnChoice(role, title, found, chosen.get(role, ""), names, is_unclear))
    return choices
