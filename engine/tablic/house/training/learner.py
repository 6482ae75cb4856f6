"""Fits the networks to lessons, and keeps a checkpoint from which a run resumes."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from tablic.house.expert.judgement import POINTS_PER_OUTPUT, Judgement
from tablic.house.expert.network import sigmoid, softmax
from tablic.house.expert.table_rows import Floats, Ints
from tablic.house.training.optimizer import Optimizer, Pass
from tablic.house.training.self_play import Lesson, Outcomes, Readings

_BATCH = 2048
_LEAD_WEIGHT = 2.5
"""Of an error of one point in the lead, beside the errors in the chances of replies."""
_READINGS_USED = 0.5
_IMPOSSIBLE = -30
"""A reply's prior is below this if it is a short move that the networks don't foresee."""


class Learner:
    def __init__(self, sorts: int, players: int, seed: int) -> None:
        self.judgement = Judgement(sorts, players)
        self.rounds = 0
        self._figures: dict[str, list[float]] = defaultdict(list)
        networks, random = [self.judgement.main, *self.judgement.readers], np.random.default_rng(seed)
        for network in networks:
            for layer in network.layers:
                scale = 0.1 if layer is network.layers[-1] else 1.4
                layer[:, :-1] = random.normal(0, scale / layer.shape[1] ** 0.5, layer[:, :-1].shape)
        self._main_optimizer, *self._reader_optimizers = map(Optimizer, networks)

    def learn(self, lesson: Lesson, rate: float, random: np.random.Generator) -> None:
        self._figures["lead over greedy"].append(lesson.lead_over_grabbers)
        for batch in _batches(len(lesson.outcomes.leads), 1, random):
            self._learn_outcomes(Outcomes._make(each[batch] for each in lesson.outcomes), rate)
        for index, readings in enumerate(lesson.readings):
            for batch in _batches(len(readings.held), _READINGS_USED / len(lesson.readings), random):
                self._learn_readings(index, Readings._make(each[batch] for each in readings), rate)

    def take_figures(self) -> dict[str, float]:
        """Returns the means since the last call. Errors are measured before a batch is learnt."""
        figures, self._figures = self._figures, defaultdict(list)
        return {name: float(np.mean(values)) for name, values in figures.items()}

    def save(self, path: Path) -> None:
        partial = path.with_suffix(".partial")
        with partial.open("wb") as file:
            np.savez(file, weights=self.judgement.weights(), rounds=self.rounds)
        partial.replace(path)

    def resume(self, path: Path) -> None:
        """Reads a checkpoint. The optimizers start afresh, which costs them a few steps."""
        with np.load(path) as saved:
            self.judgement.set_weights(saved["weights"])
            self.rounds = int(saved["rounds"])

    def _learn_outcomes(self, outcomes: Outcomes, rate: float) -> None:
        forward = Pass(self.judgement.main, outcomes.features.T)
        outputs, made = forward.outputs, (outcomes.replies, np.arange(len(outcomes.leads)))
        lead_error = outputs[0] * POINTS_PER_OUTPUT - outcomes.leads
        reply_error = softmax(outputs[1:] + outcomes.reply_priors.T)
        foreseen = outcomes.reply_priors.T[made] > _IMPOSSIBLE
        self._figures["lead error"].append(np.sqrt(np.mean(lead_error**2)))
        self._figures["reply loss"].append(-np.log(reply_error[made][foreseen] + 1e-9).mean())
        reply_error[made] -= 1
        error = np.concatenate([_LEAD_WEIGHT * lead_error[None], _without_tiny(reply_error * foreseen)])
        self._main_optimizer.step(forward, error, rate)

    def _learn_readings(self, index: int, readings: Readings, rate: float) -> None:
        forward = Pass(self.judgement.readers[index], readings.clues.T)
        evidence_before = 2 * readings.clues.T[: len(forward.outputs)]
        error = sigmoid(readings.prior_odds.T + evidence_before + forward.outputs) - readings.held.T
        self._figures["hand error"].append(np.sqrt(np.mean(error**2)))
        self._reader_optimizers[index].step(forward, _without_tiny(error), rate)


def _batches(count: int, share: float, random: np.random.Generator) -> list[Ints]:
    used = random.permutation(count)[: int(share * count)]
    return np.array_split(used, max(1, round(len(used) / _BATCH)))


def _without_tiny(error: Floats) -> Floats:
    """Rounds tiny errors to 0, since their products would be subnormal, which is very slow."""
    rounded: Floats = error * (np.abs(error) > 1e-6)
    return rounded
