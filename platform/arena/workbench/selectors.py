"""Which versions a person may test, and which tests they may see."""

from django.db.models import Q, QuerySet

from arena.accounts.models import User
from arena.bots.access import visible_bots
from arena.bots.models import Version
from arena.leagues.access import organised_leagues
from arena.workbench.models import VersionTest


def testable_versions(user: User) -> QuerySet[Version]:
    own = visible_bots(user).owned_by(user).filter(disqualified=False)
    return Version.objects.filter(bot__in=own, status=Version.Status.READY).select_related("bot__league")


def testable_opponents(user: User) -> QuerySet[Version]:
    """Lists the person's own versions, and the active one of every bot that they could play in a match."""
    playing = visible_bots(user).competing().values("active_version")
    found = Version.objects.filter(Q(pk__in=playing) | Q(pk__in=testable_versions(user).values("pk")))
    return found.select_related("bot__league", "bot__owner")


def visible_tests(user: User) -> QuerySet[VersionTest]:
    """Returns the tests that a user may see.

    An organiser sees all in the league. Others must own every bot whose log the test can show.
    """
    own = visible_bots(user).owned_by(user)
    shown = Q(new__bot__in=own) & (Q(old__bot__in=own) | Q(against_another=True))
    shown |= Q(league__in=organised_leagues(user))
    return VersionTest.objects.filter(shown).select_related("league", "requested_by", "new__bot", "old__bot")
