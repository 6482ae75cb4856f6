"""Asking for an analysis."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.models import Version
from arena.bots.versions import lock_bot
from arena.jobs.broker import dispatch_soon
from arena.replays.analyses.selectors import latest_analysis, places_played
from arena.replays.models import Analysis
from arena.web.refusal import Refusal, TooMany

MAX_PER_HOUR = 10


def is_outdated(analysis: Analysis) -> bool:
    """Says whether a new analysis could tell more."""
    if analysis.status != Analysis.Status.FINISHED:
        return analysis.status == Analysis.Status.FAILED
    return places_played(analysis.version).filter(match__ended_at__gt=analysis.created_at).exists()


@transaction.atomic
def ask_for_analysis(user: User, version: Version) -> Analysis:
    """Queues an analysis, unless one is under way or up to date. Raises Refusal."""
    lock_user(user)
    lock_bot(version.bot_id)  # a teammate may be asking too
    if (latest := latest_analysis(version)) and not is_outdated(latest):
        return latest
    if not places_played(version).exists():
        raise Refusal(_("This version has no finished match yet."))
    an_hour_ago = timezone.now() - timedelta(hours=1)
    if Analysis.objects.filter(requested_by=user, created_at__gt=an_hour_ago).count() >= MAX_PER_HOUR:
        message = _("You can ask for this %(most)s times an hour. Try again later.")
        raise TooMany(message % {"most": MAX_PER_HOUR})
    Analysis.objects.filter(version=version, created_at__lte=an_hour_ago).delete()
    dispatch_soon()
    return Analysis.objects.create(version=version, requested_by=user)
