"""A tournament's results, as far as they may be known."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from arena.accounts.models import User
from arena.leagues.access import require_organiser
from arena.leagues.events import PODIUM_SIZE
from arena.leagues.log import log_of
from arena.leagues.models import LogLine
from arena.tournaments.models import Entry, Fixture, Horizon, Standings, Tournament, plain_fixture
from tablic.tournament import fixture as pure
from tablic.tournament.bracket import Filled
from tablic.tournament.pairing import all_rounds, group_rounds, knockout
from tablic.tournament.standings import Standing, TieBreak, left_without_playing, standings


class StandingRow(NamedTuple):
    entry: Entry
    standing: Standing


class ShownRow(NamedTuple):
    entry: Entry
    standing: Standing
    place: int | None
    """Its rank among those who compete. None for a guest."""
    best_in: list[str]
    """The categories that it leads, or has won."""


class Category(NamedTuple):
    name: str
    is_open: bool
    """Entrants may choose it themselves."""
    size: int
    best: list[StandingRow]
    """Several, if they share their rank."""


class Ranking(NamedTuple):
    standings: list[Standing]
    unplaced: set[int]
    """Those who get no place or trophy: the disqualified, and whoever left without playing."""


def plain_fixtures(rows: QuerySet[Fixture]) -> list[pure.Fixture]:
    columns = rows.values_list("part", "round", "number", "entrants", "places", "reason")
    return [plain_fixture(*row) for row in columns]


class Results:
    """A tournament's results. While it is hidden, only the revealed ones and the next round's pairings.

    A `horizon` narrows them further. Unless `exact`, a large tournament's standings may be a little behind.
    """

    def __init__(
        self,
        tournament: Tournament,
        *,
        peeking: bool = False,
        horizon: Horizon | None = None,
        exact: bool = False,
    ) -> None:
        self.tournament, self.plan, self.peeking = tournament, tournament.plan, peeking
        self.rounds = all_rounds(self.plan) if tournament.size else 0
        sees_all = peeking or not tournament.hidden
        usual = Horizon(self.rounds) if sees_all else tournament.revealed
        self.horizon = horizon or usual
        self.known_rounds, self.is_whole = self.horizon.rounds, sees_all and self.horizon == usual
        is_behind = tournament.size > 0 and tournament.ranked_revision != tournament.revision
        self.lags = is_behind and tournament.is_slow_to_rank and not exact
        self._uses_stored = self.horizon == usual and (self.lags or not is_behind)
        self._entries: dict[int, Entry] = {}

    @classmethod
    def asked_for(cls, user: User | None, tournament: Tournament, peek: str | None) -> "Results":
        """Gives what a request may see. Organisers must ask to peek, as their screen may be shared."""
        return cls(tournament, peeking=may_peek(user, tournament, peek))

    @property
    def entries(self) -> dict[int, Entry]:
        """The entries that started, by their rank in the seeding."""
        is_loaded = len(self._entries) == self.tournament.size
        return self._entries if is_loaded else self.entries_of(range(1, self.tournament.size + 1))

    def entries_of(self, entrants: Iterable[int]) -> dict[int, Entry]:
        """Returns a mapping with at least these entries, without loading the others."""
        if wanted := set(entrants) - self._entries.keys():
            started = self.tournament.entries.select_related("bot", "owner_at_start", "version")
            self._entries |= {
                each.seeding_rank or 0: each for each in started.filter(seeding_rank__in=wanted)
            }
        return self._entries

    @cached_property
    def disqualified(self) -> set[int]:
        struck = self.tournament.entries.filter(state=Entry.State.DISQUALIFIED)
        return {entrant for entrant in struck.values_list("seeding_rank", flat=True) if entrant}

    @property
    def stored_fixtures(self) -> QuerySet[Fixture]:
        """The fixtures with known results, and the next round's.

        The caller must hide the results of the latter.
        """
        return self.tournament.fixtures.filter(
            self.horizon._replace(rounds=self.known_rounds + 1).condition()
        )

    @cached_property
    def fixtures(self) -> list[pure.Fixture]:
        """The known fixtures. Of a round that is partly known, the rest stand as unplayed."""
        known, rows = self.horizon.condition(), self.tournament.fixtures
        rest = rows.filter(~known & Q(round=self.known_rounds + 1)) if self.horizon.fixtures else rows.none()
        return plain_fixtures(rows.filter(known)) + [
            each._replace(outcome=None) for each in plain_fixtures(rest)
        ]

    @cached_property
    def knockout_order(self) -> list[int]:
        is_known = self.tournament.size and self.known_rounds >= group_rounds(self.plan)
        return (is_known and self.tournament.knockout_order) or []

    @cached_property
    def bracket(self) -> list[Filled]:
        rows = self.tournament.fixtures.filter(self.horizon.condition(), round__gt=group_rounds(self.plan))
        return knockout(self.plan, self.knockout_order, plain_fixtures(rows))

    @cached_property
    def ranking(self) -> Ranking:
        if not self.tournament.size:
            return Ranking([], set())
        has_hidden_results = self.peeking and self.tournament.hidden
        rows = Standings.objects.filter(tournament=self.tournament, has_hidden_results=has_hidden_results)
        if self._uses_stored and (stored := rows.first()):
            return Ranking(
                [_standing(self.plan.system.tie_breaks, *row) for row in stored.rows], set(stored.unplaced)
            )
        absent = left_without_playing(self.fixtures) if self.plan.edition > 1 else set()
        ranked = standings(self.plan, self.fixtures, self.knockout_order, self.disqualified)
        return Ranking(ranked, self.disqualified | absent)

    def rows_of(self, ranked: Sequence[Standing]) -> list[StandingRow]:
        entries = self.entries_of(each.entrant for each in ranked)
        return [StandingRow(entries[each.entrant], each) for each in ranked]

    @cached_property
    def rows(self) -> list[StandingRow]:
        return self.rows_of(self.ranking.standings)

    @property
    def is_final(self) -> bool:
        return self.tournament.is_finished and self.is_whole and not self.lags

    @cached_property
    def outsiders(self) -> set[int]:
        """The guests, and at the end the reference bots. They play, but take no place and no prize."""
        outside = self.tournament.entries.filter(Q(is_guest=True) | Q(was_reference=True))
        return {entrant for entrant in outside.values_list("seeding_rank", flat=True) if entrant}

    @cached_property
    def competitors_ranks(self) -> dict[int, int]:
        """The ranks without the outsiders, by rank in the seeding. Those below an outsider move up."""
        ranked = self.ranking.standings
        theirs = [each.rank for each in ranked if each.entrant in self.outsiders]
        return {
            each.entrant: each.rank - sum(rank < each.rank for rank in theirs)
            for each in ranked
            if each.entrant not in self.outsiders
        }

    @cached_property
    def places(self) -> dict[int, int]:
        """The final places, by rank in the seeding."""
        ranks = self.competitors_ranks if self.is_final else {}
        return {entrant: rank for entrant, rank in ranks.items() if entrant not in self.ranking.unplaced}

    @cached_property
    def categories(self) -> list[Category]:
        """The prize categories with their best so far. While nobody in one has a result, it has none."""
        if not (names := self.tournament.all_categories):
            return []
        entries = self.tournament.entries.values_list("seeding_rank", "categories", "chosen_categories")
        held = [(entrant, self.tournament.categories_that_count(*own)) for entrant, *own in entries]
        ranked, unplaced = self.ranking
        found = []
        for name in names:
            members = [entrant for entrant, own in held if name in own and (entrant or not ranked)]
            eligible = set(members) - self.outsiders - unplaced
            rivals = [each for each in ranked if each.entrant in eligible]
            has_result = self.is_final or any(each.won or each.drawn or each.lost for each in rivals)
            best = [each for each in rivals if has_result and each.rank == rivals[0].rank]
            found.append(Category(name, name in self.tournament.categories, len(members), self.rows_of(best)))
        return found

    @property
    def has_category_leaders(self) -> bool:
        return any(each.best for each in self.categories)

    def shown_rows(self, ranked: Sequence[Standing]) -> list[ShownRow]:
        return [
            ShownRow(
                entry,
                standing,
                self.competitors_ranks.get(standing.entrant),
                [each.name for each in self.categories if any(row.entry == entry for row in each.best)],
            )
            for entry, standing in self.rows_of(ranked)
        ]

    def top(self, count: int) -> list[StandingRow]:
        """Gives the competitors who rank among the first so far, each with its rank among competitors."""
        ranks, (ranked, unplaced) = self.competitors_ranks, self.ranking
        best = [each for each in ranked if ranks.get(each.entrant, count + 1) <= count]
        return self.rows_of(
            [each._replace(rank=ranks[each.entrant]) for each in best if each.entrant not in unplaced]
        )

    @cached_property
    def podium(self) -> list[StandingRow]:
        return self.top(PODIUM_SIZE) if self.is_final else []

    @property
    def events(self) -> QuerySet[LogLine]:
        return log_of(self.tournament.league, self.tournament.get_absolute_url()).filter(
            round__lte=self.known_rounds
        )


def may_peek(user: User | None, tournament: Tournament, peek: str | None) -> bool:
    """Says whether a request asks to peek. Raises PermissionDenied if it may not."""
    if peeking := peek in ("1", "true"):
        require_organiser(user, tournament.league)
    return peeking


def standing_as_json(standing: Standing) -> list[object]:
    """Serialises a standing.

    The tie-breaks become a list, since PostgreSQL would reorder an object's keys.
    """
    return [*standing[:-1], list(standing.tie_breaks.values())]


def _standing(names: Sequence[TieBreak], *row: Any) -> Standing:
    return Standing._make([*row[:-1], dict(zip(names, row[-1], strict=True))])
