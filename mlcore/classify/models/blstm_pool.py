"""A baseline of NgramCNN: a two-way LSTM, max-pooled over the text (Lai et al. 2015)."""

from torch import nn

from mlcore.classify.neural.layers import Recurrent, Sizes
from mlcore.classify.neural.word_networks import network_model


def features(sizes: Sizes) -> nn.Module:
    return nn.Sequential(Recurrent(sizes.dimensions, both_ways=True), nn.MaxPool1d(sizes.length))


fit = network_model(__name__)
