"""NgramCNN's pyramid form: a striding convolution in place of the first pooling."""

from torch import nn

from mlcore.classify.neural.layers import FILTERS, WIDTHS, Parallel, Sizes, convolution
from mlcore.classify.neural.word_networks import network_model


def features(sizes: Sizes) -> nn.Module:
    return Parallel(
        nn.Sequential(
            convolution(sizes.dimensions, width),
            nn.Conv1d(FILTERS, FILTERS, sizes.region, stride=sizes.region),
            nn.ReLU(),
            convolution(FILTERS, width),
            nn.MaxPool1d(sizes.region),
        )
        for width in WIDTHS
    )


fit = network_model(__name__)
