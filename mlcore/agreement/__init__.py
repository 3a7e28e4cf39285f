"""How far annotators agree beyond chance, and where they do not."""

from mlcore.agreement.reporting import report

__all__ = ["report"]
