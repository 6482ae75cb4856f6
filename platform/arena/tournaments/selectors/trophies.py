"""The trophies that a person has won."""

from django.db.models import Prefetch, Q, QuerySet

from arena.accounts.models import User
from arena.bots.access import visible_bots
from arena.bots.models import BotEvent
from arena.bots.ownership import owner_ids_at
from arena.leagues.events import PODIUM_SIZE
from arena.tournaments.models import Entry, Tournament


def trophies_of(person: User, reader: User | None, limit: int) -> list[Entry]:
    """Lists, best first, the podium places of the bots that they owned when the entries closed."""
    bots = visible_bots(reader)
    once_theirs = BotEvent.objects.filter(user=person).values("bot")
    theirs = Q(bot__in=bots.owned_by(person)) | Q(bot__in=bots.filter(pk__in=once_theirs))
    won = Entry.objects.filter(theirs, rank__lte=PODIUM_SIZE).select_related("tournament", "bot")
    found = []
    for entry in won.order_by("rank", "-tournament").iterator():
        closed_at = min(entry.deadline, entry.tournament.started_at or entry.deadline)
        if person.pk in owner_ids_at([entry.bot_id], closed_at)[entry.bot_id]:
            found.append(entry)
        if len(found) == limit:
            break
    return found


def with_winners(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    first = Entry.objects.filter(rank=1).select_related("bot", "owner_at_start")
    return tournaments.prefetch_related(Prefetch("entries", first, "winners"))
