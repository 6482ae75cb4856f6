"""Plays a version against a milestone's opponent, a few matches at a time."""

import hashlib
import math
from abc import abstractmethod
from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone

from arena.bots.models import Version
from arena.grades.milestones.locking import lock
from arena.grades.models import Milestone, MilestoneTrial
from arena.jobs.broker import dispatch_soon
from arena.matches.batches.planner import PlannedMatch, Planner
from arena.matches.batches.running import top_up
from arena.matches.models import Batch, Match, Participant

QUEUE_LENGTH = 2
"""The most matches that a trial keeps queued. It is small so that a class's trials take turns."""


def match_seed(seed: str, number: int) -> str:
    return hashlib.sha256(f"{seed}/{number}".encode()).hexdigest()


def matches_of(trials: QuerySet[MilestoneTrial]) -> QuerySet[Match]:
    return Match.objects.filter(batch__trial__in=trials)


class TrialPlanner(Planner):
    milestone: Milestone
    trial: MilestoneTrial

    @classmethod
    def start(cls, milestone: Milestone, version: Version, **fields: object) -> MilestoneTrial:
        """Makes a trial, and queues its first matches. The caller holds the milestone's lock."""
        planner = cls(Batch.objects.create(league=milestone.league, kind=cls.kind))
        planner.milestone = milestone
        planner.trial = milestone.trials.create(
            batch=planner.batch, version=version, digest=version.source_id, **fields
        )
        top_up(planner)
        dispatch_soon()
        return planner.trial

    @abstractmethod
    def games_surely_needed(self) -> int:
        """Counts the games that must still be played, however they go. At 0 the trial ends."""

    def lock(self) -> bool:
        row = MilestoneTrial.objects.filter(batch=self.batch)
        milestone = lock(row.values_list("milestone", flat=True).first() or 0)
        if milestone:
            self.milestone, self.trial = milestone, row.get()
        return milestone is not None

    def read_results(self) -> None:
        trial, seating = self.trial, self.milestone.league.seating
        seats = Participant.objects.filter(match__batch=self.batch, position=0)
        rows = list(seats.values_list("match__status", "match__deals", "wins", "match__draws"))
        finished = [row for row in rows if row[0] == Match.Status.FINISHED]
        self._queued, self._unfinished = len(rows), len(rows) - len(finished)
        if trial.ended_at:
            return
        # With three or more sides, a shared first place may be between the opponent's seats only.
        worth_of_a_draw = 0.5 if seating.sides == 2 else 0
        trial.played = sum(deals for _, deals, _, _ in finished) * len(seating.legs())
        trial.wins = sum(wins + draws * worth_of_a_draw for _, _, wins, draws in finished)
        if not self.games_surely_needed():
            trial.ended_at, trial.passed = timezone.now(), trial.wins >= self.milestone.wins_needed
            self.milestone.results.filter(attempts__trial=trial).update(wake_at=trial.ended_at)
        trial.save()

    def next_matches(self, room: int) -> Sequence[PlannedMatch]:
        """Plans the next matches. A failed match still takes a place, since the trial needs its deals."""
        if self.trial.ended_at:
            return []
        needed = math.ceil(self.games_surely_needed() / self.milestone.league.seating.default_games)
        count = min(needed, QUEUE_LENGTH) - self._unfinished
        return [self._match(number) for number in range(self._queued, self._queued + min(count, room))]

    def _match(self, number: int) -> PlannedMatch:
        trial, seating = self.trial, self.milestone.league.seating
        deals_left = trial.games // len(seating.legs()) - number * seating.default_deals
        fields = {
            "seed": match_seed(trial.seed, number),
            "deals": min(seating.default_deals, deals_left),
            "hidden": bool(trial.deals and not trial.deals.released_at),
        }
        return PlannedMatch(
            [trial.version, *[trial.opponent] * (seating.sides - 1)], fields | self.milestone.clock
        )

    def matches_to_come(self) -> int:
        """Returns an upper bound, since a graded trial may end early."""
        planned = math.ceil(self.trial.games / self.milestone.league.seating.default_games)
        return 0 if self.trial.ended_at else max(planned - self.batch.matches.count(), 0)

    def queue_length(self) -> int:
        return QUEUE_LENGTH

    @property
    def is_over(self) -> bool:
        return self.trial.ended_at is not None
