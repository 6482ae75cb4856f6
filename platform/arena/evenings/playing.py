"""Seating someone at their next deal, and scoring it."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.evenings.access import lock_evening, may_play, visible_evenings
from arena.evenings.best_bots import invite_best_bots
from arena.evenings.closing import advance
from arena.evenings.models import TARGET, Attendee, DealScore, Evening
from arena.evenings.scoring import lead_in
from arena.evenings.selectors import own_attendee
from arena.play.access import Person
from arena.play.models import HumanGame
from arena.play.seating import Occupant, lock_for_seating, open_table
from arena.translation.phrases import moment
from arena.web.refusal import Refusal

_BREAK = timedelta(minutes=1)
"""For so long after a deal, its place at the site's tables is kept for the next."""


def next_table_by_id(person: Person, evening_id: int) -> HumanGame:
    return next_table(person, get_object_or_404(visible_evenings(person.user), pk=evening_id, day=None))


@transaction.atomic
def next_table(person: Person, evening: Evening) -> HumanGame:
    """Returns someone's unfinished deal, or else opens their next. Raises Refusal."""
    league = lock_for_seating(person, evening.league)
    evening = lock_evening(evening.pk)
    evening.league = league
    advance(evening)
    attendee = own_attendee(evening, person)
    _require_admitted(person, evening, attendee)
    earlier = list(attendee.deal_scores.select_related("game")) if attendee else []
    if earlier and (last := earlier[-1].game):
        if not last.is_over:
            return last
        last.row.update(awake_until=timezone.now())
    if (deal := len(earlier)) >= evening.deals:
        raise Refusal(_("You have played all of these deals."))
    occupants: list[Occupant] = [evening.version] * league.players
    occupants[evening.seat_in(deal)] = person
    cards: dict[str, Any] = {"seed": evening.seed, "deal": deal, "closes_at": evening.closes_at}
    human_game = open_table(person, league, occupants, teams=league.teams, target=TARGET, **cards)
    if attendee is None:
        invite_best_bots(evening)
        attendee = evening.attendees.create(**person.fields)
    DealScore.objects.create(attendee=attendee, deal=deal, game=human_game)
    return human_game


def _require_admitted(person: Person, evening: Evening, attendee: Attendee | None) -> None:
    if evening.is_scheduled:
        raise Refusal(_("Play opens %(time)s.") % {"time": moment(evening.starts_at)})
    if not evening.is_open:
        raise Refusal(_("Play has closed."))
    if not may_play(person.user, evening):
        raise Refusal(_("This evening is for the league's members. Ask an organiser for an invitation link."))
    if attendee and attendee.is_struck:
        raise Refusal(_("The organisers have struck your result."))


def score_game(human_game: HumanGame) -> None:
    """Stores the lead of a game that has just ended, if it is a deal of an evening."""
    if not human_game.is_in_event:
        return
    for score in DealScore.objects.filter(game=human_game).select_related("attendee__evening"):
        [seat] = human_game.people
        score.lead = lead_in(human_game, seat.number)
        score.is_forfeit = bool(human_game.fault and human_game.fault["seat"] == seat.number)
        score.save(update_fields=["lead", "is_forfeit"])
        if human_game.is_sealed and score.deal + 1 < score.attendee.evening.deals:
            human_game.row.update(awake_until=timezone.now() + _BREAK)
