"""A small neural network."""

from itertools import pairwise

import numpy as np

from .table_rows import Floats


class Network:
    """Dense layers with Swish between them. Inputs and outputs have a column for each position."""

    def __init__(self, *widths: int) -> None:
        self.layers = [np.zeros((outputs, inputs + 1), np.float32) for inputs, outputs in pairwise(widths)]
        """A layer's last column holds its biases."""

    def __call__(self, inputs: Floats) -> Floats:
        for layer in self.layers[:-1]:
            inputs = weighted_sums(layer, inputs)
            inputs *= gates(inputs)
        return weighted_sums(self.layers[-1], inputs)


def weighted_sums(layer: Floats, inputs: Floats) -> Floats:
    sums = layer[:, :-1] @ inputs
    sums += layer[:, -1:]
    return sums


def gates(sums: Floats) -> Floats:
    """Gives the sigmoid of twice each sum: the share of it that a unit passes on."""
    shares: Floats = np.tanh(sums)
    shares += 1
    shares *= 0.5
    return shares


def softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=0))
    odds /= odds.sum(axis=0)
    return odds


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-logits))
    return chances
