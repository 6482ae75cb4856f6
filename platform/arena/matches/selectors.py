"""Which matches a person may see. Results would give a hidden leaderboard away, so they are hidden too.

A tournament's matches are the exception: they are open to the league once the tournament reveals them.
"""

from django.db.models import Prefetch, Q, QuerySet

from arena.accounts.models import User
from arena.bots.access import visible_bots
from arena.leagues.access import leagues_showing_ratings, organised_leagues, staffed_leagues, visible_leagues
from arena.leagues.models import League
from arena.matches.models import Match, Participant

_IN_A_TOURNAMENT = Q(kind=Match.Kind.TOURNAMENT)
_GRADED = Q(kind__in=Match.GRADED)


def with_bots(matches: QuerySet[Match]) -> QuerySet[Match]:
    participants = Participant.objects.select_related("version__bot__owner", "version__bot__league")
    return matches.prefetch_related("league", Prefetch("participants", participants))


def visible_matches(user: User | None) -> QuerySet[Match]:
    # Written as exclusions, the condition lets the database scan from the newest match and stop early.
    is_open = ~Q(league__in=League.objects.exclude(pk__in=leagues_showing_ratings(user)))
    in_sight = ~Q(league__in=League.objects.exclude(pk__in=visible_leagues(user)))
    graded_as_staff = _GRADED & Q(league__in=staffed_leagues(user))
    matches = Match.objects.filter(
        (is_open & ~_GRADED) | graded_as_staff | _of_own_bots(user) | (_IN_A_TOURNAMENT & in_sight)
    )
    return with_bots(
        matches.filter(Q(hidden=False) | Q(league__in=organised_leagues(user)) | graded_as_staff)
    )


def league_matches_for(user: User | None, league: League) -> QuerySet[Match]:
    """Lists a league's matches that the user can see.

    Hidden ones are left out even for organisers, as spoilers.
    """
    matches = Match.objects.filter(league=league).exclude(_GRADED)
    if not league.shows_ratings_to(user):
        matches = matches.filter(_of_own_bots(user) | _IN_A_TOURNAMENT)
    return with_bots(matches.filter(hidden=False))


def of_bot(matches: QuerySet[Match], bot_id: int) -> QuerySet[Match]:
    return matches.filter(pk__in=Participant.objects.filter(bot=bot_id).values("match"))


def bot_matches_for(user: User | None, bot_id: int) -> QuerySet[Match]:
    """Lists a bot's matches, without those that are still hidden."""
    return of_bot(visible_matches(user), bot_id).filter(hidden=False)


def _of_own_bots(user: User | None) -> Q:
    if user is None:
        return Q(pk__in=[])
    return Q(pk__in=Participant.objects.filter(bot__in=visible_bots(user).owned_by(user)).values("match"))
