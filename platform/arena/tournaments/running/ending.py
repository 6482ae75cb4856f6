"""How a tournament ends: with a result, or called off."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts.models import User
from arena.matches.models import Match
from arena.tournaments.models import Entry, Fixture, Tournament
from arena.tournaments.selectors.results import Results
from arena.tournaments.selectors.series import coming_dates
from arena.tournaments.services.entries import save_entries
from arena.tournaments.services.locking import Snapshot
from arena.tournaments.services.notices import log, notify_owners
from arena.tournaments.services.series import lock_series, schedule_next
from arena.translation.phrases import Phrase, phrase

_REVEALED_AT_A_TIME = 2000


def finish(tournament: Tournament) -> None:
    tournament.status, tournament.ended_at = Tournament.Status.FINISHED, timezone.now()
    tournament.needs_publishing = True
    tournament.save()
    log(tournament, phrase("All matches are decided."))
    tournament.notices.filter(lasting=False).update(read=True)  # the start, or a blockage, is old news now


def publish(snapshot: Snapshot) -> None:
    """Opens the revealed matches, and once the result is final and public, stores the ranks."""
    results = Results(snapshot.tournament, exact=True)
    revealed = snapshot.tournament.fixtures.filter(results.horizon.condition(), match__hidden=True)
    matches = list(revealed.order_by().values_list("match", flat=True))
    for start in range(0, len(matches), _REVEALED_AT_A_TIME):
        Match.objects.filter(pk__in=matches[start : start + _REVEALED_AT_A_TIME]).update(hidden=False)
    changed = []
    for entry, standing in results.rows if results.is_final else ():
        rank = results.places.get(standing.entrant)
        if entry.rank != rank:
            entry.rank = rank
            changed.append(entry)
    with snapshot.locked() as tournament:
        save_entries(changed, ["rank"])
        notify_owners(tournament, [(entry, _result_of(entry)) for entry in changed if entry.rank])
        tournament.needs_publishing = False
        tournament.save(update_fields=["needs_publishing"])


def _result_of(entry: Entry) -> Phrase:
    return phrase(
        "It is over. %(bot)s is in place %(rank)s of %(field)s.",
        bot=entry.name,
        rank=entry.rank,
        field=entry.tournament.size,
    )


def call_off(tournament: Tournament, why: Phrase, by: User | None = None) -> None:
    was_scheduled = tournament.is_scheduled
    tournament.status, tournament.why_cancelled = Tournament.Status.CANCELLED, why
    tournament.ended_at = timezone.now()
    tournament.edits += 1
    tournament.save()
    recall_matches(tournament.fixtures.all(), Match.Status.QUEUED, Match.Status.FAILED)
    text = phrase("Cancelled. %(why)s", why=why)
    if was_scheduled and schedule_next(tournament) and (following := _date_after(tournament)):
        text = phrase("Cancelled. %(why)s The next date is %(time)s.", why=why, time=following)
    log(tournament, text, by)
    tournament.notices.filter(lasting=False).update(read=True)
    entered = tournament.entries.filter(state=Entry.State.ENTERED).select_related("bot")
    notify_owners(tournament, [(entry, text) for entry in entered])


def _date_after(tournament: Tournament) -> datetime | None:
    dates = coming_dates(lock_series(tournament.series_id)) if tournament.series_id else []
    later = (
        date.starts_at for date in dates if not date.is_skipped and date.starts_at > tournament.starts_at
    )
    return next(later, None)


def recall_matches(fixtures: QuerySet[Fixture], *statuses: Match.Status) -> None:
    """Deletes their matches that nobody is playing. The lock keeps a worker from claiming one meanwhile."""
    idle = Match.objects.filter(pk__in=fixtures.filter(decided_at=None).values("match"), status__in=statuses)
    Match.objects.filter(pk__in=list(idle.select_for_update().values_list("pk", flat=True))).delete()
