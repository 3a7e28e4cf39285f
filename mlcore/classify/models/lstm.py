"""A baseline of NgramCNN: the last state of one LSTM."""

from torch import nn

from mlcore.classify.neural.layers import Recurrent, Sizes
from mlcore.classify.neural.word_networks import network_model


def features(sizes: Sizes) -> nn.Module:
    return Recurrent(sizes.dimensions, both_ways=False, last=True)


fit = network_model(__name__)
