"""How a tournament ends: with a result, or called off."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from arena.accounts.models import User
from arena.leagues.events import emit
from arena.leagues.models import Notice
from arena.matches.batches import running as batches
from arena.matches.models import Batch, Match
from arena.series.scheduling import schedule_next
from arena.series.selectors import coming_dates
from arena.tournaments import phrases
from arena.tournaments.models import Entry, Fixture, Tournament
from arena.tournaments.running.events import result_event
from arena.tournaments.selectors.results import Results
from arena.tournaments.services.entries import save_entries
from arena.tournaments.services.locking import Snapshot
from arena.tournaments.services.notices import (
    dismiss_outdated_notices,
    log,
    notify_entrants,
    notify_owners,
    with_date,
)
from arena.tournaments.services.skip_notices import SERIES_ENDED, skip_text, update_skip_notices
from arena.translation.phrases import Phrase

_REVEALED_AT_A_TIME = 2000


def finish(tournament: Tournament) -> None:
    tournament.status, tournament.ended_at = Tournament.Status.FINISHED, timezone.now()
    tournament.needs_publishing = True
    tournament.save()
    tournament.entries.filter(bot__is_reference=True).update(was_reference=True)
    log(tournament, phrases.ALL_MATCHES_DECIDED())
    dismiss_outdated_notices(tournament)


def publish(snapshot: Snapshot) -> None:
    """Unhides the revealed matches.

    Once the result is final and public, stores the ranks and prizes, tells the owners, and emits it.
    """
    results = Results(snapshot.tournament, exact=True)
    revealed = snapshot.tournament.fixtures.filter(results.horizon.condition(), match__hidden=True)
    matches = list(revealed.order_by().values_list("match", flat=True))
    for start in range(0, len(matches), _REVEALED_AT_A_TIME):
        Match.objects.filter(pk__in=matches[start : start + _REVEALED_AT_A_TIME]).update(hidden=False)
    changed, news, outdated = [], [], []
    shown = results.shown_rows(results.ranking.standings) if results.is_final else []
    has_ranks = any(row.entry.rank for row in shown)
    for entry, standing, _place, prizes in shown:
        before, rank = _results_of(entry), results.places.get(standing.entrant)
        if (entry.rank, entry.prizes) != (rank, prizes):
            entry.rank, entry.prizes = rank, prizes
            changed.append(entry)
            now = _results_of(entry)
            news += [(entry.bot, text) for text in now if text not in before]
            outdated += [with_date(snapshot.tournament, text) for text in before if text not in now]
    is_correction = has_ranks or snapshot.tournament.announced_rounds == results.rounds
    is_news = results.is_final and (changed or not is_correction)
    event = result_event(results, is_correction=is_correction) if is_news else None
    with snapshot.locked() as tournament:
        if tournament.announced_rounds == results.rounds and event and not is_correction:
            return  # another process has just published it
        save_entries(changed, ["rank", "prizes"])
        if outdated:  # by a disqualification or a change of categories after the end
            old = [each.pk for each in tournament.notices.filter(read=False) if each.text in outdated]
            Notice.objects.filter(pk__in=old).update(read=True)
        notify_owners(tournament, news)
        tournament.needs_publishing = False
        if event:
            tournament.announced_rounds = results.rounds
            emit(event)
        tournament.save(update_fields=["needs_publishing", "announced_rounds"])


def _results_of(entry: Entry) -> list[Phrase]:
    """Says which place and which prizes an entry has."""
    place = phrases.FINAL_PLACE(bot=entry.name, rank=entry.rank, field=entry.tournament.size)
    prizes = [phrases.BEST_IN_CATEGORY(bot=entry.name, category=name) for name in entry.prizes]
    return [place, *prizes] if entry.rank else prizes


def call_off(tournament: Tournament, why: Phrase, by: User | None = None) -> None:
    """Cancels a tournament, and tells its entrants. Its series, if it has one, goes on."""
    was_scheduled = tournament.is_scheduled
    _mark_cancelled(tournament, why)
    if was_scheduled and tournament.series:
        schedule_next(tournament.series.pk)
        update_skip_notices(tournament.series)
        _report_cancellation(tournament, skip_text(tournament, coming_dates(tournament.series)), by)
    else:
        _report_cancellation(tournament, phrases.TOURNAMENT_CANCELLED(why=why), by)


def call_off_dates(dates: QuerySet[Tournament], by: User) -> None:
    """Cancels the scheduled ones among an ended series' dates. The caller holds the series' lock."""
    for date in dates.filter(status=Tournament.Status.SCHEDULED):
        _mark_cancelled(date, SERIES_ENDED)
        _report_cancellation(date, phrases.TOURNAMENT_CANCELLED(why=SERIES_ENDED), by)


def restore(date: Tournament, by: User) -> None:
    """Schedules a cancelled date again, with its entries and applications. The caller holds its lock."""
    date.status, date.why_cancelled, date.ended_at = Tournament.Status.SCHEDULED, None, None
    date.edits += 1
    date.save()
    date.entries.filter(Q(bot__retired=True) | Q(bot__disqualified=True)).delete()
    for page in date.pages.all():
        page.reopen_applications()
    text = phrases.DATE_RESTORED()
    log(date, text, by)
    notify_entrants(date, text)


def _mark_cancelled(tournament: Tournament, why: Phrase) -> None:
    tournament.status, tournament.why_cancelled = Tournament.Status.CANCELLED, why
    tournament.ended_at = timezone.now()
    tournament.edits += 1
    tournament.save()
    batches.cancel(Batch.objects.filter(pk=tournament.batch_id or 0))


def _report_cancellation(tournament: Tournament, text: Phrase, by: User | None) -> None:
    log(tournament, text, by)
    notify_entrants(tournament, text)
    for page in tournament.pages.all():
        page.close_applications()


def recall_matches(fixtures: QuerySet[Fixture], *statuses: Match.Status) -> None:
    """Deletes these fixtures' matches that have the given statuses: by default, queued or failed."""
    batches.drop(Match.objects.filter(pk__in=fixtures.filter(decided_at=None).values("match")), *statuses)
