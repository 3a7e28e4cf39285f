"""From picks to a lexicon: keep terms by a rule, then file them under their items' labels."""

from collections.abc import Callable

import pandas as pd

from mlcore.lexicon.picks import ByItem, Picks, keyword_picks
from mlcore.registry import Registry

# A rule says, for each row of `picks.table`, whether that term stays on that item.
RULES = Registry[Callable[[Picks], pd.Series]](
    "mlcore.lexicon.rules", attribute="keeps", noun="lexicon rule"
)


def keep(picks: Picks, rule: str) -> pd.DataFrame:
    """`item, term`: what `rule` keeps on each item."""
    kept = picks.table.loc[RULES[rule](picks), ["item", "term"]].drop_duplicates()
    return kept.sort_values(["item", "term"], ignore_index=True)


def file_under_labels(kept: pd.DataFrame, labels: ByItem) -> pd.DataFrame:
    """`term, label, items`, commonest first. An item with no label, such as a tie, gives none."""
    filed = kept.assign(label=kept["item"].map(labels))
    filed = filed[filed["label"].notna() & (filed["label"] != "")]
    lexicon = filed.groupby(["term", "label"], observed=True).size().reset_index(name="items")
    return lexicon.sort_values("items", ascending=False, kind="stable", ignore_index=True)


def kept_terms(votes: pd.DataFrame, texts: ByItem, rule: str) -> pd.DataFrame:
    return keep(keyword_picks(votes, texts), rule)


def build_lexicon(votes: pd.DataFrame, texts: ByItem, labels: ByItem, rule: str) -> pd.DataFrame:
    return file_under_labels(kept_terms(votes, texts, rule), labels)
