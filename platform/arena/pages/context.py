"""What every page's frame needs."""

from django.conf import settings
from django.http import HttpRequest

from arena.accounts.authentication import viewer
from arena.bots.access import visible_bots
from arena.bots.models import Version
from arena.jobs.hosts import live_hosts
from arena.leagues.models import organised_league_ids
from arena.leagues.selectors import usual_leagues
from arena.web.live import is_poll

_MENU_LEAGUES = 60


def site(request: HttpRequest) -> dict[str, object]:
    if is_poll(request):
        return {}
    hosts = live_hosts()
    user = viewer(request) if hasattr(request, "user") else None  # an early error has not signed anyone in
    own = visible_bots(user).owned_by(user).competing() if user else None
    benched = Version.objects.newly_benched().select_related("bot__active_version")
    return {
        "menu_leagues": usual_leagues(user).only("slug", "name")[:_MENU_LEAGUES],
        "is_any_organiser": bool(user and (user.is_organiser or organised_league_ids(user))),
        "benched": benched.filter(bot__in=own) if own is not None else [],
        "sends_email": settings.SENDS_EMAIL,
        "sso_name": settings.SSO_NAME,
        "sign_up": settings.SIGN_UP,
        "runs_unsafely": any(host.unsafe for host in hosts),
        "sandbox_problem": hosts[0].sandbox_problem
        if hosts and not any(host.sandboxed for host in hosts)
        else "",
    }
