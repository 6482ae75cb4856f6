"""Making a hidden tournament's results public: a match, a round or all of them."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.jobs.broker import tick_soon
from arena.tournaments import phrases
from arena.tournaments.models import Fixture, Horizon, Tournament
from arena.tournaments.running.advancing import advance_tournament
from arena.tournaments.services.locking import lock_as_organiser, note_change
from arena.tournaments.services.notices import log
from arena.web.refusal import Refusal
from tablic.tournament.fixture import Part, Reason


def reveal(
    user: User,
    tournament: Tournament,
    *,
    everything: bool = False,
    up_to: int | None = None,
    match: int | None = None,
) -> None:
    """Reveals one match, the rounds up to one, everything, or by default the next round.

    Naming a match or a round is safe to repeat.
    """
    with transaction.atomic():
        tournament = lock_as_organiser(user, tournament)
        if match is not None and not everything:
            _reveal_match(user, tournament, match)
        elif everything or not up_to or tournament.hides(up_to):
            _reveal_rounds(user, tournament, None if everything else up_to or tournament.revealed_rounds + 1)
    advance_tournament(tournament)


def _reveal_rounds(user: User, tournament: Tournament, number: int | None) -> None:
    if not tournament.hidden:
        raise Refusal(gettext("No result is hidden."))
    if number and not is_round_over(tournament, number):
        raise Refusal(gettext("Round %(number)s is not over yet.") % {"number": number})
    reveal_up_to(
        user, tournament, widened(tournament, tournament.revealed, rounds=number) if number else None
    )


def _reveal_match(user: User, tournament: Tournament, match_id: int) -> None:
    fixture, known = tournament.fixtures.filter(match=match_id).first(), tournament.revealed
    if fixture is None:
        raise Refusal(gettext("This tournament has no such match."), "match")
    if not tournament.hidden or known.covers(fixture.round, fixture.pk):
        return
    if fixture.decided_at is None:
        raise Refusal(gettext("That match is not over yet."), "match")
    follows_from_results = fixture.part != Part.GROUP or tournament.system.pairs_by_results
    if follows_from_results and fixture.round > known.rounds + 1:
        message = gettext("Its pairing would give round %(number)s away. Reveal that first.")
        raise Refusal(message % {"number": known.rounds + 1}, "match")
    reveal_up_to(user, tournament, widened(tournament, known, fixture=fixture))


def reveal_up_to(user: User | None, tournament: Tournament, horizon: Horizon | None) -> None:
    """Makes the results up to `horizon` public, or all of them for None.

    The caller holds the lock, and advances the tournament afterwards.
    """
    before = tournament.revealed_rounds
    if horizon:
        tournament.revealed_rounds, tournament.revealed_fixtures = horizon.rounds, list(horizon.fixtures)
    tournament.hidden = horizon is not None and not is_everything(tournament, horizon)
    tournament.needs_publishing, tournament.rank_after = True, None
    tournament.save()
    if not tournament.hidden:
        log(tournament, phrases.ALL_REVEALED(), user)
    elif tournament.revealed_rounds > before:
        log(tournament, phrases.ROUND_REVEALED(number=tournament.revealed_rounds), user)
    else:
        note_change(tournament)
    tick_soon()


def widened(
    tournament: Tournament, known: Horizon, *, rounds: int = 0, fixture: Fixture | None = None
) -> Horizon:
    """Extends a horizon by rounds or by a fixture.

    Once all of a round's fixtures are known, so is the round.
    """
    known = Horizon(max(known.rounds, rounds), (*known.fixtures, fixture.pk) if fixture else known.fixtures)
    while known.fixtures and is_round_over(tournament, known.rounds + 1):
        if still_to_show(tournament, known).exists():
            break
        known = known._replace(rounds=known.rounds + 1)
    beyond = tournament.fixtures.filter(pk__in=known.fixtures, round__gt=known.rounds)
    return known._replace(fixtures=tuple(beyond.values_list("pk", flat=True)))


def still_to_show(tournament: Tournament, known: Horizon) -> QuerySet[Fixture]:
    """Gives the next round's fixtures that are not known, without its byes."""
    rows = tournament.fixtures.filter(round=known.rounds + 1)
    return rows.exclude(pk__in=known.fixtures).exclude(reason=Reason.BYE)


def is_everything(tournament: Tournament, known: Horizon) -> bool:
    has_ended = tournament.status not in Tournament.UNFINISHED
    return has_ended and not tournament.fixtures.filter(round__gt=known.rounds).exists()


def is_round_over(tournament: Tournament, number: int) -> bool:
    fixtures = tournament.fixtures
    is_paired = number <= tournament.rounds_paired or fixtures.filter(round__gte=number).exists()
    return is_paired and not fixtures.filter(round__lte=number, decided_at=None).exists()
