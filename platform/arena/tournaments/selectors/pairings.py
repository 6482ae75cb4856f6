"""Fixtures with their bots and scores, as the pages and the API show them."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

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
    """In the tournament. None until the fixture is decided."""
    wins: int | None
    """Games. This and the next two are None unless the match decided it."""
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


class Round(NamedTuple):
    number: int
    pairings: list[Pairing]
    opens_at: datetime | None
    """None while that isn't known."""


def pairings(results: Results, rounds: Iterable[int]) -> list[Pairing]:
    rows = results.stored_fixtures.filter(round__in=rounds).select_related("match")
    return [_pairing(results, row) for row in rows.prefetch_related("match__participants")]


def round_of(results: Results, number: int) -> Round:
    is_known = number <= results.known_rounds or not results.tournament.round_gap
    return Round(
        number, pairings(results, [number]), opens_at(results.tournament, number) if is_known else None
    )


def paired_rounds(results: Results) -> list[int]:
    return list(results.stored_fixtures.order_by("round").values_list("round", flat=True).distinct())


def _pairing(results: Results, row: Fixture) -> Pairing:
    is_known = row.round <= results.known_rounds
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
            results.entries[own],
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
