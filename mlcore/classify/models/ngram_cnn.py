"""NgramCNN (Çano 2018): three branches, each of two convolutions with regional max-pooling."""

from torch import nn

from mlcore.classify.neural.layers import FILTERS, WIDTHS, Parallel, Sizes, convolution
from mlcore.classify.neural.word_networks import network_model


def features(sizes: Sizes) -> nn.Module:
    return Parallel(
        nn.Sequential(
            convolution(sizes.dimensions, width),
            nn.MaxPool1d(sizes.region),
            convolution(FILTERS, width),
            nn.MaxPool1d(sizes.region),
        )
        for width in WIDTHS
    )


fit = network_model(__name__)
