"""Which leagues a person is offered. The default leagues may be archived, and no league may be open."""

from django.db.models import Case, Exists, Q, QuerySet, When
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.access import visible_league, visible_leagues
from arena.leagues.models import DEFAULT_SLUG, League
from arena.web.refusal import Refusal

_MAX_CHOICES_NAMED = 10


def archived_defaults() -> QuerySet[League]:
    return League.objects.filter(is_default=True, archived_at__isnull=False)


def listed_leagues(user: User | None) -> QuerySet[League]:
    """Lists the user's visible leagues.

    Only site organisers, who can restore them, get archived default leagues.
    """
    leagues = visible_leagues(user)
    return leagues if user and user.is_organiser else leagues.exclude(pk__in=archived_defaults())


def open_leagues(user: User | None) -> QuerySet[League]:
    return visible_leagues(user).filter(archived_at=None)


def usual_leagues(user: User | None) -> QuerySet[League]:
    """Lists a person's own leagues, and then the default ones or, if those are archived, the public ones."""
    usual = Q(is_default=True) | (Q(pk__in=user.memberships.values("league")) if user else Q())
    has_defaults = Exists(League.objects.filter(is_default=True, archived_at=None))
    return (
        open_leagues(user)
        .filter(usual | ~has_defaults)
        .order_by("is_default", Case(When(usual, then=0), default=1), "id")
    )


def league_to_open(user: User | None) -> League | None:
    """Chooses the league for a page whose URL names none. Returns None if no league is open to the user."""
    leagues = open_leagues(user)
    return leagues.filter(is_default=True).first() or usual_leagues(user).first() or leagues.first()


def named_or_default_league(user: User | None, slug: str | None) -> League:
    """Finds the league of an API request. It is `basic` if none is named.

    While that is archived, it is the only league that the person has joined, or else the only open one.
    """
    if slug or not archived_defaults().filter(slug=DEFAULT_SLUG).exists():
        return visible_league(user, slug or DEFAULT_SLUG)
    leagues = open_leagues(user)
    joined = leagues.filter(memberships__user=user)[:_MAX_CHOICES_NAMED] if user else []
    choices = list(joined or leagues[:_MAX_CHOICES_NAMED])
    if len(choices) == 1:
        return choices[0]
    if not choices:
        raise Refusal(no_open_league(), "league")
    slugs = ", ".join(each.slug for each in choices)
    raise Refusal(_("Name a league, such as one of these: %(slugs)s.") % {"slugs": slugs}, "league")


def no_open_league() -> str:
    return _("No league is open to you yet. Ask an organiser for an invitation link.")
