"""A baseline of NgramCNN: a two-way LSTM under a 2D convolution (Zhou et al. 2016)."""

from torch import nn

from mlcore.classify.neural.layers import Recurrent, Sizes
from mlcore.classify.neural.word_networks import network_model


def features(sizes: Sizes) -> nn.Module:
    return nn.Sequential(
        Recurrent(sizes.dimensions, both_ways=True),
        nn.Unflatten(1, (1, -1)),
        nn.Conv2d(1, 8, kernel_size=3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d((4, sizes.region**2)),
    )


fit = network_model(__name__)
