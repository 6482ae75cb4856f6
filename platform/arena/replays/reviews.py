"""Asking for a review."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.jobs.broker import dispatch_soon
from arena.jobs.life_cycle import revive
from arena.matches.models import Match
from arena.replays.models import Review
from arena.web.refusal import TooMany

MAX_WAITING = 3
MAX_PER_HOUR = 30


@transaction.atomic
def ask_for_review(user: User, match: Match, game: int) -> None:
    """Queues the review of a game, unless there is one already. Raises TooMany."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # two requests at once count each other
    if Review.objects.filter(match=match, game=game).exclude(status=Review.Status.FAILED).exists():
        return
    asked, now = Review.objects.filter(requested_by=user), timezone.now()
    if asked.filter(status__in=Review.UNFINISHED).count() >= MAX_WAITING:
        raise TooMany(_("Your earlier reviews are still waiting. Ask again when one has finished."))
    if asked.filter(created_at__gt=now - timedelta(hours=1)).count() >= MAX_PER_HOUR:
        raise TooMany(
            _("You can ask for %(most)s reviews an hour. Try again later.") % {"most": MAX_PER_HOUR}
        )
    review, _is_new = Review.objects.update_or_create(
        match=match, game=game, defaults={"requested_by": user, "created_at": now}
    )
    revive(review)
    dispatch_soon()
