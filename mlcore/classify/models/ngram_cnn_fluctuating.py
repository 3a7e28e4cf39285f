"""NgramCNN's fluctuating form: the branches join before each pooling, and part again after."""

from torch import nn

from mlcore.classify.neural.layers import FILTERS, WIDTHS, Parallel, Sizes, convolution
from mlcore.classify.neural.word_networks import network_model


def features(sizes: Sizes) -> nn.Module:
    return nn.Sequential(
        Parallel(convolution(sizes.dimensions, width) for width in WIDTHS),
        nn.MaxPool1d(sizes.region),
        Parallel(convolution(FILTERS * len(WIDTHS), width) for width in WIDTHS),
        nn.MaxPool1d(sizes.region),
    )


fit = network_model(__name__)
