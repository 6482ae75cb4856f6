"""What a batch needs to be told by the app that uses it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, NamedTuple

from arena.bots.models import Version
from arena.jobs.hosts import live_hosts
from arena.matches.models import Batch, Match
from arena.web.hooks import Hook


class PlannedMatch(NamedTuple):
    lineup: Sequence[Version]
    fields: Mapping[str, object]
    """Those of the match that differ from its league's, such as the seed or the clock."""


class Planner(ABC):
    """Says what one kind of batch plays next, and what the results mean.

    `lock`, `read_results` and `next_matches` are called in this order, in one transaction.
    """

    kind: ClassVar[Match.Kind]
    weight: ClassVar[int]
    """Its matches' share of a worker, as in `JobKind`."""
    priority: ClassVar[Match.Priority] = Match.Priority.BULK

    def __init__(self, batch: Batch) -> None:
        self.batch = batch

    @abstractmethod
    def lock(self) -> bool:
        """Locks and reads whatever the batch is played for. False if that has been deleted."""

    def read_results(self) -> None:  # noqa: B027 - a planner may need only the end
        """Takes the finished matches into account."""

    @abstractmethod
    def next_matches(self, room: int) -> Sequence[PlannedMatch]:
        """Gives the matches to queue now, at most `room` of them."""

    def note_queued(self, matches: Sequence[Match]) -> None:  # noqa: B027
        """Is given the matches that were made of `next_matches`, in the same order."""

    @abstractmethod
    def matches_to_come(self) -> int:
        """Estimates how many matches it will queue after those that are queued."""

    def afterwards(self) -> bool:
        """Does slow work once the transaction has ended. True if that has given the batch more to play."""
        return False

    @property
    @abstractmethod
    def is_over(self) -> bool:
        """Whether everything is settled, so that the batch need not be looked at again."""

    @property
    def retries_failed_matches(self) -> bool:
        """Whether failed matches are retried automatically."""
        return False

    def queue_length(self) -> int:
        return usual_queue_length()


PLANNERS: Hook[type[Planner]] = Hook()


def usual_queue_length() -> int:
    """How many matches a batch keeps queued: enough for every worker, and so few that batches take turns."""
    return 2 * sum(host.slots for host in live_hosts()) + 2
