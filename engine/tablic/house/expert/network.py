"""The small neural networks that judge two-player positions, and their files."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from tablic import BASIC, CLASSIC, Rules
from tablic.light_typing import NamedTuple

from .positions import Positions, feature_count
from .table_rows import Floats

POINTS_PER_OUTPUT = 4


class Network:
    """Dense layers with ReLU between them. `weights` holds all of them in a row, and the layers view it."""

    def __init__(self, *widths: int) -> None:
        self.widths = widths
        self.weights = np.zeros(sum((a + 1) * b for a, b in pairwise(widths)), np.float32)
        self.layers = self.as_layers(self.weights)

    def as_layers(self, row: Floats) -> list[tuple[Floats, Floats]]:
        layers = []
        for inputs, outputs in pairwise(self.widths):
            size = inputs * outputs
            layers.append((row[:size].reshape(inputs, outputs), row[size : size + outputs]))
            row = row[size + outputs :]
        return layers

    def activations(self, inputs: Floats) -> list[Floats]:
        found = [inputs]
        for number, (matrix, bias) in enumerate(self.layers, 1):
            layer = found[-1] @ matrix
            layer += bias
            found.append(layer if number == len(self.layers) else np.maximum(layer, 0, out=layer))
        return found

    def __call__(self, inputs: Floats) -> Floats:
        return self.activations(inputs)[-1]


class Judgement(NamedTuple):
    """Both networks look at a position just after the viewer's move."""

    lead: Network
    """The viewer's lead in the points that are still to be won in this round."""
    reply: Network
    """How much likelier each of the opponent's moves is than holding its card alone would make it."""

    @classmethod
    def blank(cls, sorts: int) -> "Judgement":
        features = feature_count(sorts)
        return cls(Network(features, 128, 32, 1), Network(features, 96, 2 * sorts))

    def leads(self, positions: Positions, features: Floats | None = None) -> Floats:
        if positions.over:
            return positions.leftovers()
        return self.lead(positions.features() if features is None else features)[:, 0] * POINTS_PER_OUTPUT

    def replies(self, positions: Positions) -> Floats:
        return softmax(self.reply(positions.features()) + positions.reply_priors())

    def to_bytes(self) -> bytes:
        return np.concatenate([self.lead.weights, self.reply.weights]).astype("<f2").tobytes()

    def load(self, path: Path) -> "Judgement":
        self.lead.weights[:], self.reply.weights[:] = np.split(
            np.frombuffer(path.read_bytes(), "<f2"), [len(self.lead.weights)]
        )
        return self


def softmax(logits: Floats) -> Floats:
    odds: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def trained_judgement(rules: Rules, sorts: int) -> Judgement | None:
    path = weights_file(rules)
    return _loaded(path, sorts) if path else None


@cache
def _loaded(path: Path, sorts: int) -> Judgement:
    return Judgement.blank(sorts).load(path)


def weights_file(rules: Rules) -> Path | None:
    """Of the shipped rule set whose cards capture and score like these."""

    def essence(some: Rules) -> object:
        return some.values, some.faces, some.points, some.most_cards, some.sweep

    alike = [shipped.name for shipped in (BASIC, CLASSIC) if essence(shipped) == essence(rules)]
    return Path(__file__).with_name(f"{alike[0]}.weights") if alike else None
