"""Fixtures with their bots and scores, as the pages and the API show them."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from django.db.models import prefetch_related_objects
from django.utils.functional import Promise
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from arena.matches.models import Match
from arena.tournaments.models import Entry, Fixture
from arena.tournaments.running.queueing import opens_at
from arena.tournaments.selectors.results import Results
from tablic.tournament.fixture import UNPLAYED, Part, Reason
from tablic.tournament.pairing import group_rounds
from tablic.tournament.standings import struck_out

_REASONS: dict[str, Promise] = {
    Reason.FAULTS: _("on fewer faults"),
    Reason.SCORES: _("on the sum of the scores"),
    Reason.EXTRA_DEALS: _("after extra deals"),
    Reason.SEED: _("as the higher seed"),
    Reason.BYE: _("bye"),
    Reason.FORFEIT: _("by forfeit"),
    Reason.AWARD: _("awarded by an organiser"),
}


class Side(NamedTuple):
    entry: Entry
    points: float | None
    """The tournament points from this fixture. None until it is decided."""
    wins: int | None
    """Games won. This and the next two are None unless the match was played."""
    faults: int | None
    scores: int | None
    has_won: bool


class Pairing(NamedTuple):
    part: Part
    round: int
    number: int
    sides: list[Side]
    reason: Reason | None
    match: Match | None

    @property
    def note(self) -> str:
        """What decided it, unless that was simply the games, with the figures."""
        figures = {Reason.FAULTS: "faults", Reason.SCORES: "scores"}.get(self.reason or Reason.GAMES)
        words = str(_REASONS.get(self.reason or "", ""))
        return (
            f"{words} ({'–'.join(str(getattr(each, figures)) for each in self.sides)})" if figures else words
        )

    @property
    def tie_break(self) -> str:
        """Says in a sentence why a match that was level on games has a winner. Empty for any other."""
        if self.part == Part.GROUP or self.reason is None or self.reason in UNPLAYED:
            return ""
        winner, other = sorted(self.sides, key=lambda side: not side.has_won)
        if winner.wins != other.wins:
            return ""
        if winner.faults != other.faults:
            why = f"{_REASONS[Reason.FAULTS]} ({winner.faults}–{other.faults})"
        elif winner.scores != other.scores:
            why = f"{_REASONS[Reason.SCORES]} ({winner.scores}–{other.scores})"
        else:
            why = str(_REASONS[Reason.SEED])
        return gettext("Level on games. %(bot)s wins %(why)s.") % {"bot": winner.entry.name, "why": why}


class Round(NamedTuple):
    number: int
    pairings: list[Pairing]
    opens_at: datetime | None
    """None while that isn't known."""


def pairings(results: Results, rounds: Iterable[int]) -> list[Pairing]:
    return pairings_of(results, results.stored_fixtures.filter(round__in=rounds).select_related("match"))


def pairings_of(results: Results, fixtures: Iterable[Fixture]) -> list[Pairing]:
    """Gives these fixtures' pairings, with the results that are known."""
    rows = list(fixtures)
    prefetch_related_objects(rows, "match__participants")
    entries = results.entries_of(entrant for row in rows for entrant in row.entrants)
    return [_pairing(results, row, entries) for row in rows]


def round_of(results: Results, number: int) -> Round:
    return Round(number, pairings(results, [number]), known_opening(results, number))


def known_opening(results: Results, number: int) -> datetime | None:
    is_known = number <= results.known_rounds or not results.tournament.round_gap
    return opens_at(results.tournament, number) if is_known else None


def paired_rounds(results: Results) -> list[int]:
    in_group = min(results.tournament.rounds_paired, results.known_rounds + 1)
    later = results.stored_fixtures.filter(round__gt=in_group).order_by("round")
    return [*range(1, in_group + 1), *later.values_list("round", flat=True).distinct()]


def _pairing(results: Results, row: Fixture, entries: Mapping[int, Entry]) -> Pairing:
    is_known = results.horizon.covers(row.round, row.pk)
    [fixture] = struck_out([row.plain], results.disqualified)
    outcome, match = (fixture.outcome, row.match) if is_known else (None, None)
    played = list(match.participants.all()) if match and outcome and outcome.reason not in UNPLAYED else []
    points = [
        sum(taken for entrant, _opponent, taken in fixture.meetings() if entrant == own) if outcome else None
        for own in fixture.entrants
    ]
    best = max(each or 0 for each in points)
    sides = [
        Side(
            entries[own],
            points[at],
            played[at].wins if played else None,
            played[at].faults if played else None,
            played[at].points if played else None,
            bool(best) and points[at] == best and points.count(best) == 1,
        )
        for at, own in enumerate(fixture.entrants)
    ]
    return Pairing(fixture.part, row.round, row.number, sides, outcome.reason if outcome else None, match)


def stage_name(results: Results, part: Part, round_number: int) -> str:
    """Names a part of a knockout round, such as the semifinals. A group's round has no name."""
    if part == Part.GROUP:
        return ""
    if part == Part.WINNERS and not results.plan.system.has_losers_bracket:
        first_size = 1 << (len(results.knockout_order) - 1).bit_length()
        left = first_size >> (round_number - group_rounds(results.plan) - 1)
        names = {2: gettext("Final"), 4: gettext("Semifinals"), 8: gettext("Quarterfinals")}
        return names.get(left) or gettext("Last %(number)s") % {"number": left}
    return {
        Part.WINNERS: gettext("Winners' bracket"),
        Part.LOSERS: gettext("Losers' bracket"),
        Part.THIRD_PLACE: gettext("Third place"),
        Part.GRAND_FINAL: gettext("Grand final"),
        Part.RESET: pgettext("a grand final that is played again", "Reset"),
    }[part]
