"""A small neural network."""

from itertools import pairwise

import numpy as np

from .table_rows import Floats


class Network:
    """Dense layers with ReLU between them. Inputs and outputs have a column for each position."""

    def __init__(self, *widths: int) -> None:
        self.layers = [np.zeros((outputs, inputs + 1), np.float32) for inputs, outputs in pairwise(widths)]
        """A layer's last column holds its biases."""

    def activations(self, inputs: Floats) -> list[Floats]:
        found = [inputs]
        for number, layer in enumerate(self.layers, 1):
            sums = layer[:, :-1] @ found[-1]
            sums += layer[:, -1:]
            found.append(sums if number == len(self.layers) else np.maximum(sums, 0, out=sums))
        return found

    def __call__(self, inputs: Floats) -> Floats:
        return self.activations(inputs)[-1]


def softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=0))
    odds /= odds.sum(axis=0)
    return odds


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-logits))
    return chances
