"""What a reader of a published data set needs to know of how it was made."""

from django.template.loader import render_to_string

from annotate.snapshots.frozen import Frozen

METHODS = {
    "auto": "a model of each annotator's confusions, shrunk towards the crowd's",
    "majority": "majority vote",
    "dawid-skene": "the model of Dawid and Skene (1979)",
    "one-coin": "a model with one accuracy for each annotator",
    "mace": "MACE (Hovy et al., 2013)",
}
OTHER_KINDS = {
    "scale": "a mean that allows for each annotator's bias and reliability",
    "point": "a mean that allows for each annotator's bias and reliability",
    "trace": "a mean that allows for each annotator's bias, reliability and lag",
    "tags": "keeping the tags that at least two annotators gave",
}
SOURCES = {
    "task": "given on the site",
    "import": "imported from files",
    "game": "given in games",
    "simulation": "simulated",
}


def data_sheet(frozen: Frozen) -> str:
    """Markdown."""
    manifest = frozen.manifest
    method = METHODS.get(manifest["method"], manifest["method"])
    context = manifest | {
        "snapshot": frozen.snapshot,
        "splits": [(split, manifest["splits"][split]) for split in frozen.splits],
        "labels": [(as_cell(label), count) for label, count in manifest["labels"]],
        "questions": [
            (question, OTHER_KINDS.get(question.kind, method)) for question in frozen.questionnaire
        ],
        "sources": [
            (SOURCES.get(name, name), count) for name, count in manifest["sources"].items()
        ],
        "left_out": list(manifest["left_out"].items()),
        "votes_an_item": manifest["votes"] / manifest["items"],
        "columns": list(frozen.columns("labels")),
    }
    return render_to_string("snapshots/data_sheet.md", context)


def as_cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")
