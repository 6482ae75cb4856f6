"""Which bots a machine may run.

Without a sandbox, only house bots, and in unsafe mode also organisers' bots.
"""

from collections.abc import Sequence

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.jobs.hosts import live_hosts
from arena.jobs.models import Host
from arena.translation.coded_messages import translated


def barred_bots(hosts: Sequence[Host]) -> QuerySet[Bot]:
    """Selects the bots that none of these machines may run."""
    if any(host.sandboxed for host in hosts):
        return Bot.objects.none()
    if any(host.unsafe for host in hosts):
        return Bot.objects.filter(Q(owner__is_organiser=False) | Q(teammates__is_organiser=False))
    return Bot.objects.filter(owner__isnull=False)


def why_no_uploads(user: User | None) -> str | None:
    hosts = live_hosts()
    if not hosts or any(host.sandboxed for host in hosts):  # with no worker yet, an upload simply waits
        return None
    if not any(host.unsafe for host in hosts):
        return _("This site takes no uploads, because it has no sandbox: %(problem)s.") % {
            "problem": translated(hosts[0].sandbox_problem)
        }
    if user and user.is_organiser:
        return None
    return _("This site runs bots without a sandbox, so it takes uploads only from its organisers.")
