"""Redraws a playoff if its entrants change before any of its matches has begun."""

from django.db.models import Q

from arena.matches.batches.running import UNPLAYED
from arena.tournaments import phrases
from arena.tournaments.models import Tournament
from arena.tournaments.running.ending import recall_matches
from arena.tournaments.services.notices import log
from tablic.tournament.fixture import Reason


def undo_outdated_draw(tournament: Tournament, group_rounds: int) -> None:
    """Deletes the draw if a qualifier has left since, or any disqualification has changed the standings."""
    if tournament.knockout_order is None or not tournament.system.has_group:
        return
    left = tournament.entries.filter(left_after__gt=group_rounds)
    struck = tournament.entries.filter(disqualified_after__gt=group_rounds)
    if not (struck | left.filter(seeding_rank__in=tournament.knockout_order)).exists():
        return
    playoff = tournament.fixtures.filter(round__gt=group_rounds)
    has_begun = Q(reason=Reason.AWARD) | (Q(match__isnull=False) & ~Q(match__status__in=UNPLAYED))
    if playoff.filter(has_begun).exists():
        return
    recall_matches(playoff)
    if playoff.filter(has_begun).exists():  # a worker took one just now
        return
    playoff.delete()
    # The archive must record that they left before the draw, since the playoff is drawn again.
    left.update(left_after=group_rounds)
    struck.update(disqualified_after=group_rounds)
    tournament.knockout_order = None
    tournament.save(update_fields=["knockout_order"])
    log(tournament, phrases.PLAYOFF_REDRAWN(), None, group_rounds)
