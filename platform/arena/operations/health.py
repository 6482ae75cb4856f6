"""The health checks: /healthz for the web server, and /readyz for the whole site."""

from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache

from arena.jobs.broker import broker_problem
from arena.jobs.hosts import answering_hosts, scheduler_ticks
from arena.leagues.models import League
from arena.operations.preflight import has_the_sites_files


@never_cache
def health(request: HttpRequest) -> HttpResponse:
    ok = _passes(League.objects.exists)
    return JsonResponse({"ok": ok}, status=200 if ok else 503)


@never_cache
def readiness(request: HttpRequest) -> HttpResponse:
    """Reports which parts of the site are up. It is public, so it gives no reasons."""
    database = _passes(League.objects.exists)
    parts = {
        "database": database,
        "broker": broker_problem() is None,
        "files": database and _passes(has_the_sites_files),
        "workers": database and _passes(answering_hosts().exists),
        "scheduler": database and _passes(scheduler_ticks),
    }
    ok = all(parts.values())
    response = JsonResponse({"ok": ok, **parts}, status=200 if ok else 503)
    response._has_been_logged = True  # type: ignore[attr-defined]  # or Django logs each probe as an error
    return response


def _passes(check: Callable[[], bool]) -> bool:
    try:
        return check()
    except (Error, OSError):
        return False
