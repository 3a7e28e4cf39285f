"""Which votes are worth paying for."""

from mlcore.voting.forecasting import forecast
from mlcore.voting.policy import VotePolicy, plan_votes
from mlcore.voting.replaying import replay

__all__ = ["VotePolicy", "forecast", "plan_votes", "replay"]
