"""Which dealer jobs a worker may take, and the review of a table's game."""

from django.db.models import QuerySet

from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.play.dealer import playable_on
from arena.play.models import DealerJob, GameReview, HumanGame
from arena.play.replaying import record_of
from tablic.records.read import checked_record
from tablic.review import review_game


def dealers_suited_to(host: Host, jobs: QuerySet[DealerJob]) -> QuerySet[DealerJob]:
    for_others = HumanGame.objects.filter(dealer__in=jobs).exclude(pk__in=playable_on(host))
    return jobs.exclude(pk__in=for_others.values("dealer")).order_by("pk")


def run_review(review: GameReview, host: Host) -> None:
    """Reviews the people's decisions, or everyone's in a game between bots."""
    people = frozenset(seat.number for seat in review.game.seated if not seat.is_bots)
    found = review_game(checked_record(record_of(review.game, None)), 0, seats=people or None)
    with finishing(review):
        GameReview.objects.filter(pk=review.pk).update(mistakes=found["mistakes"])
