from django.db import models


class Ledger(models.Model):
    """What has changed for one subject's recommender, and its last comparison."""

    subject = models.CharField(max_length=20, primary_key=True)
    revision = models.BigIntegerField(default=0, help_text="Moves with what people did.")
    requested = models.BigIntegerField(default=0, help_text="The last one that asked for training.")
    comparison = models.JSONField(default=dict)
    compared_at = models.DateTimeField(null=True)
