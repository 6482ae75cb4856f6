"""The trained networks of a rule set and seating, and their files."""

from functools import cache
from pathlib import Path

import numpy as np

from tablic import BASIC, CLASSIC, Rules, Seating

from .features import feature_count, features
from .network import Network, softmax
from .positions import Positions, clue_count
from .table_rows import Floats

POINTS_PER_OUTPUT = 4
_WIDTHS = {2: ((320, 224, 128, 96), (160, 96, 64)), 4: ((256, 160, 96, 64), (128, 64))}
"""By the number of players: the hidden layers of the main network, and those of a reader."""


class Judgement:
    def __init__(self, sorts: int, players: int) -> None:
        main_widths, reader_widths = _WIDTHS[players]
        self.main = Network(feature_count(sorts, players), *main_widths, 1 + 2 * sorts)
        """Looks at a position just after the viewer's move.

        Its first output is the viewer's lead in the points that are still to be won in this round. The others
        say how much likelier each action of the next player is than holding its card alone would make it.
        """
        hands, clues = players - 1, clue_count(sorts, players)
        self.readers = [Network(clues, *reader_widths, hands * sorts) for _ in range(hands)]
        self.layers = [layer for network in (self.main, *self.readers) for layer in network.layers]

    def leads(self, positions: Positions, shown: Floats | None = None) -> Floats:
        if positions.over:
            return positions.leftovers()
        leads: Floats = self.main(features(positions) if shown is None else shown)[0] * POINTS_PER_OUTPUT
        return leads

    def leads_and_replies(self, positions: Positions) -> tuple[Floats, Floats]:
        """The second has a row for each position. `reply_chances` turns it into chances."""
        if positions.over:
            return positions.leftovers(), np.zeros((len(positions), 2 * positions.rows.sorts), np.float32)
        outputs = self.main(features(positions))
        return outputs[0] * POINTS_PER_OUTPUT, outputs[1:].T

    def weights(self) -> Floats:
        return np.concatenate([layer.ravel() for layer in self.layers])

    def set_weights(self, weights: Floats) -> None:
        ends = np.cumsum([layer.size for layer in self.layers])
        for layer, part in zip(self.layers, np.split(weights, ends[:-1]), strict=True):
            layer[:] = part.reshape(layer.shape)

    def to_bytes(self) -> bytes:
        return self.weights().astype("<f2").tobytes()


def reply_chances(positions: Positions, replies: Floats) -> Floats:
    """Gives the chance of each action of the next player, in a row for each position."""
    return softmax(replies.T + positions.reply_priors()).T


def trained_judgement(rules: Rules, seating: Seating, sorts: int) -> Judgement | None:
    path = weights_file(rules, seating)
    return load_judgement(path, sorts, seating.players) if path and path.exists() else None


@cache
def load_judgement(path: Path, sorts: int, players: int) -> Judgement:
    judgement = Judgement(sorts, players)
    judgement.set_weights(np.frombuffer(path.read_bytes(), "<f2"))
    return judgement


def weights_file(rules: Rules, seating: Seating) -> Path | None:
    """Names the file of the shipped rule set whose cards capture and score like these, for two sides."""

    def essence(some: Rules) -> object:
        return some.values, some.faces, some.points, some.most_cards, some.sweep

    alike = [shipped.name for shipped in (BASIC, CLASSIC) if essence(shipped) == essence(rules)]
    if not alike or seating.sides != 2:
        return None
    return Path(__file__).with_name(f"{alike[0]}{'-pairs' if seating.teams else ''}.weights")
