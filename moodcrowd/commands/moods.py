"""Label tracks with moods from their tags.

TAGS is a tags table, Million Song Dataset JSON (a file, JSONL, a folder or a zip), or HetRec's
Last.fm folder or zip. Prints `track_id,mood` for the tracks that pass the rule.
"""

import argparse
import logging
from collections import Counter
from pathlib import Path

import pandas as pd

from mlcore.errors import InputError
from mlcore.moods.balance import balance
from mlcore.moods.folksonomy import DEFAULT_FOLKSONOMY, Folksonomy
from mlcore.moods.labelling import label_tracks
from mlcore.moods.learners.abstention import CONFIDENCE
from mlcore.moods.rules import RULES
from mlcore.moods.tags.dumps import read_folksonomy, read_tag_dump
from mlcore.moods.tags.statistics import cluster_similarity, tag_statistics
from mlcore.moods.tags.tracks import TaggedTracks
from moodcrowd.commands._columns import TAG_ROLES, add_column_flags, chosen_columns
from moodcrowd.commands._printing import print_csv, print_report

logger = logging.getLogger("mlcore.moods")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tags", metavar="TAGS", type=Path)
    add("--rule", choices=RULES, default="4q", help="four quadrants (default), or their polarity")
    add("--folksonomy", type=Path, metavar="FILE", help="your own table of `mood,tag`")
    add("--estimate", action="store_true", help="add a learnt estimate for the other tracks")
    add("--confidence", type=float, help=f"what an estimate must exceed (default {CONFIDENCE})")
    add("--balance", action="store_true", help="keep as many of each mood as the rarest has")
    add("--names", action="store_true", help="also print each track's artist and title")
    add("--stats", action="store_true", help="report on the tags, and with --estimate on it too")
    add("--vectors", type=Path, metavar="FILE", help="with --stats, score the folksonomy by these")
    add("--json", action="store_true", help="print the report as JSON")
    add("--seed", type=int, default=0)
    add_column_flags(parser, *TAG_ROLES)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.confidence is not None and not options.estimate:
        raise InputError("--confidence needs --estimate.")
    if (options.json or options.vectors) and not options.stats:
        raise InputError("--json and --vectors need --stats.")
    folksonomy = read_folksonomy(options.folksonomy) if options.folksonomy else DEFAULT_FOLKSONOMY
    tracks = read_tag_dump(options.tags, columns=chosen_columns(options))
    if options.stats:
        print_report(_report(tracks, folksonomy, options), as_json=options.json)
    else:
        print_csv(_labels(tracks, folksonomy, options), digits=3)


def _labels(
    tracks: TaggedTracks, folksonomy: Folksonomy, options: argparse.Namespace
) -> pd.DataFrame:
    rule = RULES[options.rule]
    confidence = CONFIDENCE if options.confidence is None else options.confidence
    labels = label_tracks(
        tracks,
        rule,
        folksonomy,
        estimate=options.estimate,
        confidence=confidence,
        seed=options.seed,
    )
    if options.balance:
        labels = labels.iloc[balance(labels["mood"].tolist(), rule.labels, seed=options.seed)]
    counts = Counter(labels["mood"].tolist())
    summary = ", ".join(f"{mood} {counts[mood]:,}" for mood in rule.labels)
    logger.info("Labelled %s of %s tracks: %s.", f"{len(labels):,}", f"{len(tracks):,}", summary)
    shown = ["track_id", "mood"]
    shown += ["source", "confidence"] if options.estimate else []
    shown += ["artist", "title"] if options.names else []
    return labels[shown]


def _report(
    tracks: TaggedTracks, folksonomy: Folksonomy, options: argparse.Namespace
) -> dict[str, object]:
    report = tag_statistics(tracks, folksonomy)
    if options.vectors:
        from mlcore.vectors.files.reading import read_vectors

        words = [word for words in folksonomy.words.values() for word in words]
        vectors = read_vectors(options.vectors, only=words)
        report["cluster_similarity"] = cluster_similarity(folksonomy, vectors)
    if options.estimate:
        from mlcore.moods.learners.holdout import accuracy_by_confidence

        scores = accuracy_by_confidence(tracks, folksonomy, seed=options.seed)
        report["estimate"] = [{"confidence": at, **s._asdict()} for at, s in scores.items()]
    return report
