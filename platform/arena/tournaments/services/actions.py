"""What organisers do to a tournament. Every action is written in its log."""

import contextlib
from collections.abc import Iterable, Iterator

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.jobs import life_cycle
from arena.jobs.broker import tick_soon
from arena.leagues.access import require_open, require_organiser
from arena.matches.models import Match
from arena.series.services import end_series
from arena.tournaments import phrases
from arena.tournaments.models import Entry, Fixture, Tournament
from arena.tournaments.running.advancing import advance_tournament
from arena.tournaments.running.blockages import stuck_matches
from arena.tournaments.running.ending import call_off, recall_matches
from arena.tournaments.running.fixtures import collect_results
from arena.tournaments.selectors.series import open_dates
from arena.tournaments.services.entries import (
    announcing_a_new_start,
    entry_of,
    remove_entries,
    require_scheduled,
)
from arena.tournaments.services.locking import lock, lock_as_organiser
from arena.tournaments.services.notices import log, notify_owners, withdrawal_text
from arena.translation.phrases import Phrase
from arena.web.refusal import Refusal
from tablic.tournament.fixture import Outcome, Part, Reason


def _require(tournament: Tournament, *statuses: Tournament.Status) -> None:
    if tournament.status not in statuses:
        message = gettext("That can't be done now, as the tournament is %(status)s.")
        raise Refusal(message % {"status": tournament.get_status_display()})


@contextlib.contextmanager
def _changing(tournament: Tournament) -> Iterator[Tournament]:
    """Locks the tournament for one transaction, and advances it after the commit."""
    with transaction.atomic():
        tournament = lock(tournament.pk)
        require_open(tournament.league)
        yield tournament
    advance_tournament(tournament)


def start_now(user: User, tournament: Tournament) -> None:
    """Moves the start and every deadline to now. The series keeps its own times."""
    require_organiser(user, tournament.league)
    with _changing(tournament) as tournament:
        now = timezone.now()
        require_scheduled(tournament)
        if tournament.starts_at <= now and not tournament.entries.filter(extended_to__gt=now).exists():
            return  # it is about to start
        tournament.starts_at, tournament.deadline = now, min(tournament.deadline, now)
        tournament.edits += 1
        tournament.save()
        tournament.entries.filter(extended_to__gt=now).update(extended_to=now)
        log(tournament, phrases.STARTED_EARLY(), user)


def pause(user: User, tournament: Tournament) -> None:
    """Pauses a tournament. Matches that are being played still finish, and count."""
    _change_status(
        user, tournament, Tournament.Status.RUNNING, Tournament.Status.PAUSED, phrases.TOURNAMENT_PAUSED()
    )


def resume(user: User, tournament: Tournament) -> None:
    _change_status(
        user, tournament, Tournament.Status.PAUSED, Tournament.Status.RUNNING, phrases.TOURNAMENT_RESUMED()
    )


def _change_status(
    user: User, tournament: Tournament, old: Tournament.Status, new: Tournament.Status, text: Phrase
) -> None:
    require_organiser(user, tournament.league)
    with _changing(tournament) as tournament:
        _require(tournament, old)
        tournament.status = new
        tournament.save(update_fields=["status"])
        log(tournament, text, user)


@transaction.atomic
def cancel(user: User, tournament: Tournament, *, series: bool = False) -> None:
    """Cancels a tournament. With `series`, its series ends too."""
    tournament = lock_as_organiser(user, tournament)
    _require(tournament, *Tournament.UNFINISHED)
    if series and tournament.series:
        end_series(user, tournament.series)
        if tournament.is_scheduled:
            return
    collect_results(tournament)
    call_off(tournament, phrases.CALLED_OFF(), user)


def withdraw(user: User, tournament: Tournament, bot_id: int, *, series: bool = False) -> None:
    """Withdraws a bot: its results stand, and it forfeits the rest.

    Organisers may do so, and before the start its owners. It stays in the other dates of a series, unless
    `series` is set.
    """
    with _changing(tournament) as tournament:
        _withdraw(user, tournament, bot_id)
        if series and tournament.series:
            tournament.series.bots.remove(bot_id)
            for date in open_dates(tournament.series).filter(entries__bot=bot_id):
                if date.is_scheduled:
                    _withdraw(user, date, bot_id)
                else:
                    date.entries.filter(bot=bot_id).delete()


def _withdraw(user: User, tournament: Tournament, bot_id: int) -> None:
    entry = entry_of(tournament, bot_id)
    by_owner = entry.bot.is_owned_by(user) and tournament.is_scheduled
    if not (by_owner or tournament.league.is_organised_by(user)):
        raise PermissionDenied(gettext("Only the organisers, and its owners before the start, can do that."))
    _require(tournament, *Tournament.UNFINISHED)
    if entry.state != Entry.State.ENTERED:
        raise Refusal(gettext("%(bot)s is out already.") % {"bot": entry.name})
    text = withdrawal_text(entry.bot, entry.name)
    if not (by_owner and tournament.entry == Tournament.Admission.SIGN_UP):  # members can't flood the log
        log(tournament, text, user, bot=entry.bot)
    _take_out(tournament, entry)
    if not by_owner:
        notify_owners(tournament, [(entry.bot, text)], lasting=True)


def open_entries(bots: Iterable[Bot]) -> QuerySet[Entry]:
    """These bots' entries in the tournaments that have yet to end."""
    entries = Entry.objects.filter(bot__in=bots, state=Entry.State.ENTERED)
    return entries.filter(tournament__status__in=Tournament.UNFINISHED).order_by("tournament")


def withdraw_removed_members_bots(organiser: User, bots: Iterable[Bot]) -> None:
    """Withdraws them from every tournament that has yet to end. The caller has a transaction open."""
    entries = open_entries(bots)
    for tournament_id in list(entries.values_list("tournament", flat=True).distinct()):
        tournament = lock(tournament_id)
        for entry in entries.filter(tournament=tournament):
            text = phrases.WITHDRAWN_WITH_MEMBER(bot=entry.name)
            log(tournament, text, organiser, bot=entry.bot)
            _take_out(tournament, entry)


def _take_out(tournament: Tournament, entry: Entry) -> None:
    if tournament.is_scheduled:
        with announcing_a_new_start(tournament):
            remove_entries(tournament, [entry.bot])
    else:
        entry.put_out(Entry.State.WITHDRAWN)


def disqualify(user: User, tournament: Tournament, bot_id: int) -> None:
    """Disqualifies a bot, which ranks it last. After the end, this also changes the ranks and trophies."""
    require_organiser(user, tournament.league)
    with _changing(tournament) as tournament:
        _require(tournament, *Tournament.LIVE, Tournament.Status.FINISHED)
        entry = entry_of(tournament, bot_id)
        if entry.state in (Entry.State.DISQUALIFIED, Entry.State.LEFT_OUT):
            raise Refusal(gettext("%(bot)s is out already.") % {"bot": entry.name})
        text = phrases.ENTRY_DISQUALIFIED(bot=entry.name)
        log(tournament, text, user, bot=entry.bot)
        notify_owners(tournament, [(entry.bot, text)], lasting=True)
        entry.put_out(Entry.State.DISQUALIFIED)
        tournament.needs_publishing = True
        tournament.save(update_fields=["needs_publishing"])


@transaction.atomic
def rerun(user: User, tournament: Tournament, match_id: int) -> None:
    """Queues a failed match again, with the same seed, which nobody has seen."""
    tournament = lock_as_organiser(user, tournament)
    fixture = _undecided(tournament, match_id)
    if not (fixture.match and life_cycle.revive(fixture.match)):
        raise Refusal(gettext("Only a match that the machine failed to play can be run again."))
    log(tournament, phrases.MATCH_RERUN(match=match_id), user, fixture.round)
    Tournament.objects.filter(pk=tournament.pk).update(warned=False)
    tick_soon()


def award(user: User, tournament: Tournament, match_id: int, bot_id: int | None) -> None:
    """Decides a match that has failed, or that no worker takes. With no bot, it is a draw."""
    require_organiser(user, tournament.league)
    with _changing(tournament) as tournament:
        _award(user, tournament, match_id, bot_id)


def _award(user: User, tournament: Tournament, match_id: int, bot_id: int | None) -> None:
    fixture = _undecided(tournament, match_id)
    winner = entry_of(tournament, bot_id) if bot_id is not None else None
    if winner and winner.seeding_rank not in fixture.entrants:
        raise Refusal(gettext("%(bot)s is not in this match.") % {"bot": winner.bot}, "bot")
    if not winner and fixture.part != Part.GROUP:
        raise Refusal(gettext("A knockout match needs a winner."), "bot")
    if stuck_matches(tournament).filter(pk=match_id).exists():
        recall_matches(Fixture.objects.filter(pk=fixture.pk))
    if Match.objects.filter(pk=match_id).exists():
        raise Refusal(gettext("Only a match that the machine can't play can be awarded."))
    places = tuple(2 if winner and entrant != winner.seeding_rank else 1 for entrant in fixture.entrants)
    fixture.decide(Outcome(places, Reason.AWARD))
    fixture.save(update_fields=["places", "reason", "decided_at"])
    bots = " – ".join(tournament.entries.get(seeding_rank=entrant).name for entrant in fixture.entrants)
    if winner:
        text = phrases.MATCH_AWARDED(bots=bots, bot=winner.name)
    else:
        text = phrases.MATCH_DECLARED_DRAW(bots=bots)
    log(tournament, text, user, fixture.round, winner.bot if winner else None)


def _undecided(tournament: Tournament, match_id: int) -> Fixture:
    _require(tournament, *Tournament.LIVE)
    fixture = tournament.fixtures.filter(match=match_id, decided_at=None).first()
    if fixture is None:
        raise Refusal(gettext("This tournament has no such undecided match."))
    return fixture
