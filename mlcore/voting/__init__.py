"""Which votes are worth paying for."""

from mlcore.voting.policy import VotePolicy, plan_votes

__all__ = ["VotePolicy", "plan_votes"]
