"""A baseline of NgramCNN: one layer of convolutions, pooled over the whole text (Kim 2014)."""

from torch import nn

from mlcore.classify.neural.layers import Parallel, Sizes, convolution
from mlcore.classify.neural.word_networks import network_model


def features(sizes: Sizes) -> nn.Module:
    return nn.Sequential(
        Parallel(convolution(sizes.dimensions, width) for width in (3, 4, 5)),
        nn.MaxPool1d(sizes.length),
    )


fit = network_model(__name__)
