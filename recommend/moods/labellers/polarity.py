"""The strict rule for positive and negative."""

from recommend.moods.evidence import Evidence, Outcome


def label(evidence: Evidence) -> Outcome:
    return Outcome(evidence.passing("pn"))
