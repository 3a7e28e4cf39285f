import argparse
import json

import numpy as np
import pandas as pd

from moodcrowd.commands._columns import add_column_flags, chosen_columns
from moodcrowd.commands._printing import print_csv, print_report

REPORT = {
    "alpha": np.float64(0.51234),
    "kappa": float("nan"),
    "per_label": {"\x1b[2Jpos": {"items": np.int64(2)}},
    "per_annotator": pd.DataFrame({"annotator": ["w"], "skill": [0.5]}),
}


def test_column_flags_become_the_readers_mapping():
    parser = argparse.ArgumentParser()
    add_column_flags(parser, "track_id", "label", "text", "label")
    options = parser.parse_args(["--track-id-column", "tid", "--label-column", "mood"])
    assert chosen_columns(options) == {"track_id": "tid", "label": "mood"}
    assert chosen_columns(options, "label", "text") == {"label": "mood"}


def test_csv_has_rounded_numbers_empty_gaps_and_no_formulas(capsys):
    columns = {"item": ["=a", "b,c"], "score": [-1 / 3, None], "tie": [False, True]}
    print_csv(pd.DataFrame(columns).assign(rank=pd.array([1, None])))
    assert capsys.readouterr().out == 'item,score,tie,rank\n\'=a,-0.333333,false,1\n"b,c",,true,\n'


def test_a_report_as_json_is_one_strict_object(capsys):
    print_report(REPORT, as_json=True)
    report = json.loads(capsys.readouterr().out)
    assert (report["alpha"], report["kappa"]) == (0.51234, None)
    assert report["per_annotator"] == [{"annotator": "w", "skill": 0.5}]


def test_a_readable_report_has_aligned_tables_and_no_escape_codes(capsys):
    print_report(REPORT)
    out = capsys.readouterr().out
    assert out.startswith("alpha  0.512\nkappa  -\n")
    assert out.endswith("per_annotator\nannotator  skill\nw          0.500\n")
    assert "\x1b" not in out
