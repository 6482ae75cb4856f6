"""Who may see and run a league. Every page and route finds its league here, and so do bots and matches."""

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.models import League, organised_league_ids, staffed_league_ids
from arena.web.refusal import Refusal


def organised_leagues(user: User | None) -> QuerySet[League]:
    return League.objects.filter(_organised_by(user))


def staffed_leagues(user: User | None) -> QuerySet[League]:
    return League.objects.filter(_staffed_by(user))


def visible_leagues(user: User | None) -> QuerySet[League]:
    """Selects them. A page asks several times, so the query is built once and kept with the user's roles."""
    if user is None:
        return _leagues_visible_to(None)
    key = f"visible leagues {user.is_organiser}"
    if key not in user.known_roles:
        user.known_roles[key] = _leagues_visible_to(user)
    leagues: QuerySet[League] = user.known_roles[key]
    return leagues.all()


def _leagues_visible_to(user: User | None) -> QuerySet[League]:
    joined = Q(pk__in=user.memberships.values("league")) if user else Q()
    return League.objects.filter(Q(is_public=True) | joined | _organised_by(user))


def leagues_showing_ratings(user: User | None) -> QuerySet[League]:
    return visible_leagues(user).filter(Q(leaderboard_hidden=False) | _staffed_by(user))


def _staffed_by(user: User | None) -> Q:
    return _organised_by(user) | Q(pk__in=staffed_league_ids(user) if user else [])


def _organised_by(user: User | None) -> Q:
    """Selects the leagues that the user organises.

    It avoids a subquery, which is slow to build on every page.
    """
    if user is None:
        return Q(pk__in=[])
    return Q(pk__in=organised_league_ids(user)) | (Q(is_default=True) if user.is_organiser else Q())


def visible_league(user: User | None, slug: str, among: QuerySet[League] | None = None) -> League:
    """Finds a league that the user may see.

    A private league raises Http404 for outsiders, as a missing one does.
    """
    leagues = League.objects.all() if among is None else among
    for league in leagues.filter(slug=slug) if slug.isprintable() else []:
        # The same rule as `visible_leagues`, whose query is too slow to build for every poll of a page.
        if league.is_public or (
            user and (league.is_organised_by(user) or user.memberships.filter(league=league).exists())
        ):
            return league
    raise Http404(_("There is no league %(slug)s.") % {"slug": f"{slug!r:.60}"})


def organised_league(user: User | None, slug: str) -> League:
    league = visible_league(user, slug)
    require_organiser(user, league)
    return league


def staffed_league(user: User | None, slug: str) -> League:
    league = visible_league(user, slug)
    require_staff(user, league)
    return league


def require_staff(user: User | None, league: League) -> None:
    if not league.is_staffed_by(user):
        raise PermissionDenied(_("Only this league's organisers and assistants can do that."))


def require_open(league: League) -> None:
    """Refuses if the league is archived. Call it before any change to the league or its contents."""
    if league.archived_at:
        raise Refusal(_("This league is archived, so nothing in it can change."))


def require_organiser(user: User | None, league: League) -> None:
    if not league.is_organised_by(user):
        raise PermissionDenied(_("Only this league's organisers can do that."))


def require_ratings(user: User | None, league: League) -> None:
    if not league.shows_ratings_to(user):
        raise PermissionDenied(_("The organisers have hidden this league's leaderboard."))


def require_site_organiser(user: User | None) -> None:
    if not (user and user.is_organiser):
        raise PermissionDenied(_("Only the site's organisers can create leagues."))
