"""The layers that the networks are built from."""

from collections.abc import Iterable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

FILTERS = 70
WIDTHS = (1, 2, 3)
DENSE = 80
DROPOUT = 0.35


@dataclass(frozen=True)
class Sizes:
    """A network reads text x `dimensions` x `length`. `region` is the width of its pooling."""

    dimensions: int
    length: int
    region: int


class Parallel(nn.Module):
    """Runs every branch on the same input, and stacks their feature maps."""

    def __init__(self, branches: Iterable[nn.Module]) -> None:
        super().__init__()
        self.branches = nn.ModuleList(branches)

    def forward(self, words: Tensor) -> Tensor:
        return torch.cat([branch(words) for branch in self.branches], dim=1)


class Recurrent(nn.Module):
    """An LSTM's state after every word, or after the `last`."""

    def __init__(self, inputs: int, *, both_ways: bool, last: bool = False) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, FILTERS, batch_first=True, bidirectional=both_ways)
        self.last = last

    def forward(self, words: Tensor) -> Tensor:
        states: Tensor = self.lstm(words.transpose(1, 2))[0].transpose(1, 2)
        return states[:, :, -1] if self.last else states


def convolution(inputs: int, width: int) -> nn.Module:
    """Keeps the length, so that branches of different widths line up."""
    return nn.Sequential(
        nn.ConstantPad1d((width - 1, 0), 0), nn.Conv1d(inputs, FILTERS, width), nn.ReLU()
    )


def classifier(features: nn.Module, sizes: Sizes, outputs: int) -> nn.Sequential:
    """`features`, under the dense layer that every network ends in."""
    with torch.no_grad():
        found = features(torch.zeros(1, sizes.dimensions, sizes.length)).numel()
    return nn.Sequential(
        features,
        nn.Flatten(),
        nn.Dropout(DROPOUT),
        nn.Linear(found, DENSE),
        nn.ReLU(),
        nn.Linear(DENSE, outputs),
    )
