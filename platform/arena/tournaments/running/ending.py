"""How a tournament ends: with a result, or called off."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone

from arena.accounts.models import User
from arena.leagues.models import Notice
from arena.matches.models import Match
from arena.tournaments.models import Entry, Fixture, Series, Tournament
from arena.tournaments.selectors.results import Results
from arena.tournaments.selectors.series import Date, coming_dates
from arena.tournaments.services.entries import save_entries
from arena.tournaments.services.locking import Snapshot
from arena.tournaments.services.notices import (
    dismiss_old_news,
    log,
    notify_entrants,
    notify_owners,
    with_date,
)
from arena.tournaments.services.series import schedule_next
from arena.translation.phrases import Phrase, phrase

_REVEALED_AT_A_TIME = 2000


def finish(tournament: Tournament) -> None:
    tournament.status, tournament.ended_at = Tournament.Status.FINISHED, timezone.now()
    tournament.needs_publishing = True
    tournament.save()
    tournament.entries.filter(bot__is_reference=True).update(was_reference=True)
    log(tournament, phrase("All matches are decided."))
    dismiss_old_news(tournament)


def publish(snapshot: Snapshot) -> None:
    """Opens the revealed matches, and once the result is final and public, stores the ranks."""
    results = Results(snapshot.tournament, exact=True)
    revealed = snapshot.tournament.fixtures.filter(results.horizon.condition(), match__hidden=True)
    matches = list(revealed.order_by().values_list("match", flat=True))
    for start in range(0, len(matches), _REVEALED_AT_A_TIME):
        Match.objects.filter(pk__in=matches[start : start + _REVEALED_AT_A_TIME]).update(hidden=False)
    changed, outdated = [], []
    for entry, standing in results.rows if results.is_final else ():
        rank = results.places.get(standing.entrant)
        if entry.rank != rank:
            if entry.rank:
                outdated.append(with_date(snapshot.tournament, _result_of(entry)))
            entry.rank = rank
            changed.append(entry)
    with snapshot.locked() as tournament:
        save_entries(changed, ["rank"])
        if outdated:  # by a disqualification after the end
            old = [each.pk for each in tournament.notices.filter(read=False) if each.text in outdated]
            Notice.objects.filter(pk__in=old).update(read=True)
        notify_owners(tournament, [(entry.bot, _result_of(entry)) for entry in changed if entry.rank])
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
    """Cancels a tournament, and tells its entrants. Its series, if it has one, goes on."""
    was_scheduled = tournament.is_scheduled
    _mark_cancelled(tournament, why)
    if was_scheduled and tournament.series:
        schedule_next(tournament.series.pk)
        update_skip_notices(tournament.series)
        _report_cancellation(tournament, _skip_text(tournament, coming_dates(tournament.series)), by)
    else:
        _report_cancellation(tournament, phrase("Cancelled. %(why)s", why=why), by)


def call_off_dates(dates: QuerySet[Tournament], by: User) -> None:
    """Cancels those of an ended series' dates that are scheduled. The caller holds the series' lock."""
    why = phrase("Its series has ended.")
    for date in dates.filter(status=Tournament.Status.SCHEDULED):
        _mark_cancelled(date, why)
        _report_cancellation(date, phrase("Cancelled. %(why)s", why=why), by)


def _mark_cancelled(tournament: Tournament, why: Phrase) -> None:
    tournament.status, tournament.why_cancelled = Tournament.Status.CANCELLED, why
    tournament.ended_at = timezone.now()
    tournament.edits += 1
    tournament.save()
    recall_matches(tournament.fixtures.all(), Match.Status.QUEUED, Match.Status.FAILED)


def _report_cancellation(tournament: Tournament, text: Phrase, by: User | None) -> None:
    log(tournament, text, by)
    notify_entrants(tournament, text)
    for page in tournament.pages.all():
        page.close_applications()


def _skip_text(skipped: Tournament, dates: Sequence[Date]) -> Phrase:
    held, why = [date.starts_at for date in dates if not date.is_skipped], skipped.why_cancelled
    start = next((each for each in held if each > skipped.starts_at), None)
    if start is None:
        return phrase("Cancelled. %(why)s", why=why)
    if start == held[0]:
        return phrase("Cancelled. %(why)s The next date is %(time)s.", why=why, time=start)
    return phrase("Cancelled. %(why)s The next date is %(time)s; earlier dates stay.", why=why, time=start)


def update_skip_notices(series: Series) -> None:
    """Corrects the unread notices of a series' cancelled dates, since they say when the next one is."""
    unread = Notice.objects.filter(league=series.league_id, read=False, lasting=False)
    paths = set(unread.order_by().values_list("path", flat=True).distinct())
    dates = coming_dates(series)
    for skipped in series.tournaments.filter(status=Tournament.Status.CANCELLED, size=0):
        if (path := skipped.get_absolute_url()) in paths:
            unread.filter(path=path).update(text=with_date(skipped, _skip_text(skipped, dates)))


def recall_matches(fixtures: QuerySet[Fixture], *statuses: Match.Status) -> None:
    """Deletes their matches that nobody is playing. The lock keeps a worker from claiming one meanwhile."""
    idle = Match.objects.filter(pk__in=fixtures.filter(decided_at=None).values("match"), status__in=statuses)
    Match.objects.filter(pk__in=list(idle.select_for_update().values_list("pk", flat=True))).delete()
