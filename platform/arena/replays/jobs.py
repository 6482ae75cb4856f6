"""The work that this app gives to workers."""

from typing import Any

from django.db.models import QuerySet

from arena.jobs.kinds import JobKind
from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.matches.files import record_of_game
from arena.replays.models import Review
from tablic.records.read import checked_record
from tablic.review import review_game


def reviews_for(host: Host) -> QuerySet[Review]:
    """One at a time on each machine."""
    if Review.objects.filter(status=Review.Status.RUNNING, host=host.name).exists():
        return Review.objects.none()
    return Review.objects.order_by("id")


def run_review(review: Review, host: Host) -> None:
    found = review_game(checked_record(record_of_game(review.match, review.game, None)), 0)
    with finishing(review):
        Review.objects.filter(pk=review.pk).update(mistakes=found["mistakes"])


KINDS: list[JobKind[Any]] = [JobKind(Review, reviews_for, run_review)]
