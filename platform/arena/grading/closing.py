"""Starting and stopping a closing run."""

import math
import random
from collections.abc import Sequence
from typing import TypeVar

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.utils.translation import gettext as _

from arena.bots.models import Version
from arena.leagues.models import League
from arena.matches.models import ClosingRun, Match
from arena.matches.queueing import queue_matches
from arena.web.refusal import Refusal

Entrant = TypeVar("Entrant")

DEFAULT_GAMES, MOST_GAMES = 100, 2000
MOST_MATCHES = 20_000
_MOST_PEERS = 20


@transaction.atomic
def start_closing_run(league: League, games: int) -> ClosingRun:
    """Every competing bot plays so many games against each house bot, rounded up to whole matches."""
    league = League.objects.select_for_update(no_key=True).get(pk=league.pk)
    if not league.uploads_frozen:
        raise Refusal(_("Freeze uploads first, so that the versions stay as they are."))
    if Version.objects.filter(bot__league=league, status=Version.Status.CHECKING).exists():
        raise Refusal(_("An upload from before the freeze is still being checked. Try again in a moment."))
    if league.matches.filter(status__in=Match.UNFINISHED, kind=Match.Kind.CLOSING).exists():
        raise Refusal(_("A closing run is being played already."))
    versions = list(Version.objects.filter(active_in__in=league.bots.competing()).select_related("bot"))
    entrants = [version for version in versions if version.bot.owner_id]
    house = [version for version in versions if not version.bot.owner_id]
    if not entrants:
        raise Refusal(_("No member has a bot that can play."))
    seating = league.seating
    games_a_match = seating.default_games
    repeats = math.ceil(games / games_a_match)
    if len(entrants) * (len(house) * repeats + _MOST_PEERS // 2) > MOST_MATCHES:
        raise Refusal(
            _("That would be over %(most)s matches. Ask for fewer games.") % {"most": intcomma(MOST_MATCHES)},
            "games",
        )
    random.shuffle(entrants)
    tables = closing_tables(entrants, house, repeats, seating.sides)
    run = ClosingRun.objects.create(
        league=league, games_each=games_a_match * sum(entrants[0] in table for table in tables)
    )
    run.entrants.set(entrants)
    queue_matches(league, tables, Match.Kind.CLOSING, Match.Priority.BULK, closing_run=run)
    return run


def closing_tables(
    entrants: Sequence[Entrant], house: Sequence[Entrant], repeats: int, sides: int
) -> list[list[Entrant]]:
    """Each entrant has the same number. With two sides, each also meets up to 20 of the others once.

    At larger tables the other seats are all one house bot's, so that nobody can be helped or ganged up on.
    """
    tables = [
        [entrant, *[yardstick] * (sides - 1)]
        for _repeat in range(repeats)
        for yardstick in house
        for entrant in entrants
    ]
    size = len(entrants)
    for step in range(1, min(size, _MOST_PEERS) // 2 + 1 if sides == 2 else 0):
        # Across a circle of even size, each pair would come up from both ends.
        tables += [
            [entrants[at], entrants[(at + step) % size]] for at in range(step if 2 * step == size else size)
        ]
    return tables


@transaction.atomic
def cancel_closing_run(run: ClosingRun) -> None:
    """Matches that are being played still finish."""
    queued = list(
        run.matches.filter(status=Match.Status.QUEUED).select_for_update().values_list("pk", flat=True)
    )
    if queued:
        Match.objects.filter(pk__in=queued).delete()
        run.cancelled = True
        run.save(update_fields=["cancelled"])
