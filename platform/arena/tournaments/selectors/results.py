"""A tournament's results, as far as they may be known."""

from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet

from arena.accounts.models import User
from arena.leagues.access import require_organiser
from arena.tournaments.models import Entry, Event, Fixture, Tournament, plain_fixture
from tablic.tournament import fixture as pure
from tablic.tournament.bracket import Filled
from tablic.tournament.pairing import all_rounds, group_rounds, knockout
from tablic.tournament.standings import Standing, left_without_playing, standings

_PODIUM = 3


class Row(NamedTuple):
    entry: Entry
    standing: Standing


def plain_fixtures(rows: QuerySet[Fixture]) -> list[pure.Fixture]:
    columns = rows.values_list("part", "round", "number", "entrants", "places", "reason")
    return [plain_fixture(*row) for row in columns]


class Results:
    """A tournament's results. While it is hidden: only the revealed rounds, and the next pairings."""

    def __init__(self, tournament: Tournament, *, peeking: bool = False) -> None:
        self.tournament, self.plan, self.peeking = tournament, tournament.plan, peeking
        self.is_whole = peeking or not tournament.hidden
        self.rounds = all_rounds(self.plan) if tournament.size else 0
        self.known_rounds = self.rounds if self.is_whole else tournament.revealed_rounds

    @classmethod
    def asked_for(cls, user: User | None, tournament: Tournament, peek: str | None) -> "Results":
        """Gives what a request may see. Organisers must ask to peek, as their screen may be shared."""
        peeking = peek in ("1", "true")
        if peeking:
            require_organiser(user, tournament.league)
        return cls(tournament, peeking=peeking)

    @cached_property
    def entries(self) -> dict[int, Entry]:
        """The entries that started, by their rank in the seeding."""
        started = self.tournament.entries.select_related("bot", "owner_at_start", "version")
        return {entry.seeding_rank: entry for entry in started if entry.seeding_rank}

    @cached_property
    def disqualified(self) -> set[int]:
        return {entrant for entrant, entry in self.entries.items() if entry.state == Entry.State.DISQUALIFIED}

    @cached_property
    def unplaced(self) -> set[int]:
        """Those who get no place or trophy: the disqualified, and whoever left without playing."""
        return self.disqualified | (left_without_playing(self.fixtures) if self.plan.edition > 1 else set())

    @property
    def stored_fixtures(self) -> QuerySet[Fixture]:
        """The known rounds' rows and the next round's. The caller must hide the latter's results."""
        return self.tournament.fixtures.filter(round__lte=self.known_rounds + 1)

    @cached_property
    def fixtures(self) -> list[pure.Fixture]:
        return plain_fixtures(self.tournament.fixtures.filter(round__lte=self.known_rounds))

    @cached_property
    def knockout_order(self) -> list[int]:
        is_known = self.tournament.size and self.known_rounds >= group_rounds(self.plan)
        return (is_known and self.tournament.knockout_order) or []

    @cached_property
    def bracket(self) -> list[Filled]:
        return knockout(self.plan, self.knockout_order, self.fixtures)

    @cached_property
    def rows(self) -> list[Row]:
        if not self.tournament.size:
            return []
        ranked = standings(self.plan, self.fixtures, self.knockout_order, self.disqualified)
        return [Row(self.entries[each.entrant], each) for each in ranked]

    @property
    def is_final(self) -> bool:
        return self.tournament.is_finished and self.is_whole

    @cached_property
    def places(self) -> dict[int, int]:
        """The final places, by rank in the seeding. A reference bot takes none, so those below move up."""
        rows = self.rows if self.is_final else []
        references = [row.standing.rank for row in rows if row.entry.bot.is_reference]
        return {
            standing.entrant: standing.rank - sum(rank < standing.rank for rank in references)
            for entry, standing in rows
            if standing.entrant not in self.unplaced and not entry.bot.is_reference
        }

    @property
    def podium(self) -> list[Row]:
        return [
            Row(entry, standing._replace(rank=place))
            for entry, standing in (self.rows if self.is_final else [])
            if (place := self.places.get(standing.entrant)) and place <= _PODIUM
        ]

    @property
    def events(self) -> QuerySet[Event]:
        return self.tournament.events.filter(round__lte=self.known_rounds).select_related("by", "bot__owner")
