"""A recording's feature columns. For workers only."""

import io

from mlcore.audio.features import audio_features


def measured(recording: bytes) -> dict[str, float]:
    """The prefix keeps our `tempo` and `loudness` apart from a file's, which have other scales."""
    features = audio_features(io.BytesIO(recording))
    return {f"audio_{name}": round(value, 5) for name, value in features.items()}
