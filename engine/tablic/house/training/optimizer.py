"""SOAP (Vyas et al., 2024): Adam, run in the eigenbasis of each layer's gradients."""

import numpy as np

from tablic.house.expert.network import Network, gates, weighted_sums
from tablic.house.expert.table_rows import Floats

_MOMENTUM, _SQUARES_KEPT, _COVARIANCE_KEPT = 0.9, 0.99, 0.99
_STEPS_PER_BASIS = 40
_WARM_UP_STEPS = 30
_WEIGHT_DECAY = 0.04


class Pass:
    """A network's outputs for a batch, with what the gradients need of each layer."""

    def __init__(self, network: Network, inputs: Floats) -> None:
        self.inputs = [inputs]
        self.slopes = []
        for layer in network.layers[:-1]:
            sums = weighted_sums(layer, self.inputs[-1])
            shares = gates(sums)
            sums *= shares
            self.inputs.append(sums)
            self.slopes.append(shares + 2 * sums * (1 - shares))
        self.outputs = weighted_sums(network.layers[-1], self.inputs[-1])


class Optimizer:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._layers = [_LayerOptimizer(layer) for layer in network.layers]
        self._steps = 0

    def step(self, forward: Pass, error: Floats, rate: float) -> None:
        """`error` is the gradient of the loss by the outputs."""
        self._steps += 1
        rate *= min(1, self._steps / _WARM_UP_STEPS)
        for depth, layer in reversed(list(enumerate(self._network.layers))):
            gradient = np.concatenate([error @ forward.inputs[depth].T, error.sum(axis=1)[:, None]], axis=1)
            if depth:
                error = layer[:, :-1].T @ error
                error *= forward.slopes[depth - 1]
            layer[:] -= rate * (self._layers[depth].direction(gradient, self._steps) + _WEIGHT_DECAY * layer)


class _LayerOptimizer:
    def __init__(self, layer: Floats) -> None:
        self._covariances = [np.zeros((size, size), np.float32) for size in layer.shape]
        self._left, self._right = (np.eye(size, dtype=np.float32) for size in layer.shape)
        self._mean, self._square = np.zeros_like(layer), np.zeros_like(layer)

    def direction(self, gradient: Floats, step: int) -> Floats:
        for covariance, side in zip(self._covariances, (gradient, gradient.T), strict=True):
            covariance[:] = _COVARIANCE_KEPT * covariance + (side @ side.T + 1e-12)
        if step % _STEPS_PER_BASIS == 0 or step in (1, 4, 12):
            mean = self._left @ self._mean @ self._right.T
            self._left, self._right = (np.linalg.eigh(each).eigenvectors for each in self._covariances)
            self._mean = self._left.T @ mean @ self._right
        rotated = self._left.T @ gradient @ self._right
        # The tiny constants keep the numbers of unused weights from becoming subnormal, which is very slow.
        self._mean += (1 - _MOMENTUM) * (rotated - self._mean) + 1e-12
        self._square += (1 - _SQUARES_KEPT) * (rotated**2 - self._square) + 1e-12
        spread = np.sqrt(self._square / (1 - _SQUARES_KEPT**step))
        direction: Floats = self._left @ (self._mean / (spread + 1e-3 * spread.mean())) @ self._right.T
        return direction
