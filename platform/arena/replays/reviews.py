"""Asking for a review, and waiting for it."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.jobs.broker import dispatch_soon
from arena.jobs.life_cycle import revive
from arena.replays.models import AskedReview
from arena.web.refusal import TooMany

MAX_WAITING = 3
MAX_PER_HOUR = 30


@transaction.atomic
def ask_for_review(user: User, kind: type[AskedReview], **game: Any) -> None:
    """Queues the review of the game that these fields name, unless there is one already. Raises TooMany."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # two requests at once count each other
    reviews = kind._default_manager
    if reviews.filter(**game).exclude(status=kind.Status.FAILED).exists():
        return
    asked, now = reviews.filter(requested_by=user), timezone.now()
    if asked.filter(status__in=kind.UNFINISHED).count() >= MAX_WAITING:
        raise TooMany(_("Your earlier reviews are still waiting. Ask again when one has finished."))
    if asked.filter(created_at__gt=now - timedelta(hours=1)).count() >= MAX_PER_HOUR:
        raise TooMany(
            _("You can ask for %(most)s reviews an hour. Try again later.") % {"most": MAX_PER_HOUR}
        )
    review, _is_new = reviews.update_or_create(**game, defaults={"requested_by": user, "created_at": now})
    revive(review)
    dispatch_soon()


def answer_about_review(request: HttpRequest, kind: type[AskedReview], **game: Any) -> JsonResponse:
    """Tells the viewer's script how a game's review stands. A POST asks for it first."""
    if request.method == "POST":
        if (user := viewer(request)) is None:
            return JsonResponse({"detail": _("Sign in to ask for a review.")}, status=403)
        try:
            ask_for_review(user, kind, **game)
        except TooMany as refusal:
            return JsonResponse({"detail": str(refusal)}, status=429)
    found = kind._default_manager.filter(**game).first()
    return JsonResponse({"status": found and found.status, "mistakes": found.mistakes if found else []})
