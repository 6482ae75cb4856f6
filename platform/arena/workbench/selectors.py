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


def visible_tests(user: User) -> QuerySet[VersionTest]:
    """A test can show either bot's log, so it is for those who own both, and for organisers."""
    own = visible_bots(user).owned_by(user)
    shown = Q(new__bot__in=own, old__bot__in=own) | Q(league__in=organised_leagues(user))
    return VersionTest.objects.filter(shown).select_related("league", "requested_by", "new__bot", "old__bot")
