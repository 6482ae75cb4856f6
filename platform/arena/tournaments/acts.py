"""What organisers do to a tournament. Every act is written in its log."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.jobs import life_cycle
from arena.jobs.broker import wake_worker
from arena.languages.phrases import phrase
from arena.matches.models import Match
from arena.tournaments.access import lock, lock_as_organiser
from arena.tournaments.blockage import stuck_matches
from arena.tournaments.conductor import advance, collect_results
from arena.tournaments.ending import call_off, publish, recall_matches
from arena.tournaments.entries import entry_of, require_scheduled
from arena.tournaments.models import Entry, Fixture, Tournament
from arena.tournaments.series import schedule_next
from arena.tournaments.telling import log, tell_owners
from arena.web.refusal import Refusal
from tablic.tournament.draw import group_rounds
from tablic.tournament.fixture import Outcome, Part, Reason


def _require(tournament: Tournament, *statuses: Tournament.Status) -> None:
    if tournament.status not in statuses:
        message = gettext("That can't be done now, as the tournament is %(status)s.")
        raise Refusal(message % {"status": tournament.get_status_display()})


@transaction.atomic
def start_now(user: User, tournament: Tournament) -> None:
    """Every deadline ends now. The series keeps its own times."""
    tournament, now = lock_as_organiser(user, tournament), timezone.now()
    require_scheduled(tournament)
    schedule_next(tournament)
    tournament.repeat = Tournament.Repeat.NEVER
    tournament.starts_at, tournament.deadline = now, min(tournament.deadline, now)
    tournament.edits += 1
    tournament.save()
    tournament.entries.filter(extended_to__gt=now).update(extended_to=now)
    log(tournament, phrase("Brought the start forward to now."), user)
    advance(tournament)


@transaction.atomic
def pause(user: User, tournament: Tournament) -> None:
    """Matches that are being played still finish, and count."""
    tournament = lock_as_organiser(user, tournament)
    _require(tournament, Tournament.Status.RUNNING)
    log(tournament, phrase("Paused."), user)
    _go_on_as(tournament, Tournament.Status.PAUSED)


@transaction.atomic
def resume(user: User, tournament: Tournament) -> None:
    tournament = lock_as_organiser(user, tournament)
    _require(tournament, Tournament.Status.PAUSED)
    log(tournament, phrase("Resumed."), user)
    _go_on_as(tournament, Tournament.Status.RUNNING)


def _go_on_as(tournament: Tournament, status: Tournament.Status) -> None:
    tournament.status = status
    tournament.save(update_fields=["status"])
    advance(tournament)


@transaction.atomic
def cancel(user: User, tournament: Tournament, *, series: bool = False) -> None:
    """With `series`, a tournament that has not started is the last of its series."""
    tournament = lock_as_organiser(user, tournament)
    _require(tournament, *Tournament.UNFINISHED)
    if series:
        tournament.repeat = Tournament.Repeat.NEVER
    collect_results(tournament)
    call_off(tournament, phrase("An organiser called it off."), user)


@transaction.atomic
def reveal(user: User, tournament: Tournament, *, everything: bool = False) -> None:
    """The next round, or all that there are and will be."""
    tournament = lock_as_organiser(user, tournament)
    if not tournament.hidden:
        raise Refusal(gettext("No result is hidden."))
    if not everything:
        if not can_reveal_a_round(tournament):
            raise Refusal(gettext("The next round is not over yet."))
        tournament.revealed_rounds += 1
        later = tournament.fixtures.filter(round__gt=tournament.revealed_rounds)
        everything = tournament.status not in Tournament.UNFINISHED and not later.exists()
    tournament.hidden = not everything
    tournament.save()
    matches = Match.objects.filter(pk__in=tournament.fixtures.values("match"), hidden=True)
    (matches if everything else matches.filter(round__lte=tournament.revealed_rounds)).update(hidden=False)
    one_round = phrase("Revealed round %(number)s.", number=tournament.revealed_rounds)
    log(tournament, phrase("Revealed all results.") if everything else one_round, user)
    publish(tournament)
    wake_worker()


def can_reveal_a_round(tournament: Tournament) -> bool:
    if not tournament.size:
        return False
    number, fixtures = tournament.revealed_rounds + 1, tournament.fixtures
    is_drawn = number <= tournament.rounds_drawn or (
        number > group_rounds(tournament.plan) and fixtures.filter(round__gte=number).exists()
    )
    return is_drawn and not fixtures.filter(round__lte=number, decided_at=None).exists()


@transaction.atomic
def withdraw(user: User, tournament: Tournament, bot_id: int) -> None:
    """Its results stand, and it forfeits the rest. Until the start, its owners may do this too."""
    tournament = lock(tournament.pk)
    entry = entry_of(tournament, bot_id)
    by_owner = entry.bot.is_owned_by(user) and tournament.is_scheduled
    if not (by_owner or tournament.league.is_organised_by(user)):
        raise PermissionDenied(gettext("Only the organisers, and its owners before the start, can do that."))
    _require(tournament, *Tournament.UNFINISHED)
    if entry.state != Entry.State.ENTERED:
        raise Refusal(gettext("%(bot)s is out already.") % {"bot": entry.bot})
    text = phrase("%(bot)s has been withdrawn.", bot=entry.bot.name)
    if not (by_owner and tournament.entry == Tournament.Admission.SIGN_UP):  # members can't flood the log
        log(tournament, text, user)
    if not by_owner:
        tell_owners(tournament, [(entry, text)])
    if tournament.is_scheduled:
        entry.delete()
    else:
        entry.put_out(Entry.State.WITHDRAWN)
        advance(tournament)


@transaction.atomic
def disqualify(user: User, tournament: Tournament, bot_id: int) -> None:
    """Also after the end, when the ranks and trophies follow."""
    tournament = lock_as_organiser(user, tournament)
    _require(tournament, *Tournament.LIVE, Tournament.Status.FINISHED)
    entry = entry_of(tournament, bot_id)
    if entry.state in (Entry.State.DISQUALIFIED, Entry.State.LEFT_OUT):
        raise Refusal(gettext("%(bot)s is out already.") % {"bot": entry.bot})
    text = phrase("%(bot)s has been disqualified.", bot=entry.bot.name)
    log(tournament, text, user)
    tell_owners(tournament, [(entry, text)])
    entry.put_out(Entry.State.DISQUALIFIED)
    advance(tournament)
    publish(tournament)


@transaction.atomic
def rerun(user: User, tournament: Tournament, match_id: int) -> None:
    """With the same seed, which nobody has seen."""
    tournament = lock_as_organiser(user, tournament)
    fixture = _undecided(tournament, match_id)
    if not (fixture.match and life_cycle.revive(fixture.match)):
        raise Refusal(gettext("Only a match that the machine failed to play can be run again."))
    log(tournament, phrase("Ran match %(match)s again.", match=match_id), user, fixture.round)
    Tournament.objects.filter(pk=tournament.pk).update(warned=False)
    wake_worker()


@transaction.atomic
def award(user: User, tournament: Tournament, match_id: int, bot_id: int | None) -> None:
    """With no bot, it is a draw. Only for a match that has failed, or that no worker takes."""
    tournament = lock_as_organiser(user, tournament)
    fixture = _undecided(tournament, match_id)
    winner = entry_of(tournament, bot_id) if bot_id is not None else None
    if winner and winner.seed not in fixture.entrants:
        raise Refusal(gettext("%(bot)s is not in this match.") % {"bot": winner.bot}, "bot")
    if not winner and fixture.part != Part.GROUP:
        raise Refusal(gettext("A knockout match needs a winner."), "bot")
    if stuck_matches(tournament).filter(pk=match_id).exists():
        recall_matches(Fixture.objects.filter(pk=fixture.pk), Match.Status.QUEUED, Match.Status.FAILED)
    if Match.objects.filter(pk=match_id).exists():
        raise Refusal(gettext("Only a match that the machine can't play can be awarded."))
    places = tuple(2 if winner and seed != winner.seed else 1 for seed in fixture.entrants)
    fixture.decide(Outcome(places, Reason.AWARD))
    fixture.save(update_fields=["places", "reason", "decided_at"])
    bots = " – ".join(tournament.entries.get(seed=seed).bot.name for seed in fixture.entrants)
    if winner:
        text = phrase("Awarded the match %(bots)s to %(bot)s.", bots=bots, bot=winner.bot.name)
    else:
        text = phrase("Declared the match %(bots)s a draw.", bots=bots)
    log(tournament, text, user, fixture.round)
    advance(tournament)


def _undecided(tournament: Tournament, match_id: int) -> Fixture:
    _require(tournament, *Tournament.LIVE)
    fixture = tournament.fixtures.filter(match=match_id, decided_at=None).first()
    if fixture is None:
        raise Refusal(gettext("This tournament waits for no such match."))
    return fixture
