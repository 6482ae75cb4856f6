"""What every page's frame needs."""

from django.http import HttpRequest

from arena.jobs.hosts import live_hosts
from arena.leagues.models import League


def site(request: HttpRequest) -> dict[str, object]:
    hosts = live_hosts()
    return {
        "leagues": League.objects.all(),
        "runs_unsafely": any(host.unsafe for host in hosts),
        "sandbox_problem": hosts[0].sandbox_problem
        if hosts and not any(host.sandboxed for host in hosts)
        else "",
    }
