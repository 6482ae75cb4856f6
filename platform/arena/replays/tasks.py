from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.matches.files import record_of_game
from arena.replays.models import Review
from tablic.records.read import checked_record
from tablic.review import review_game


def run_review(review: Review, host: Host) -> None:
    found = review_game(checked_record(record_of_game(review.match, review.game, None)), 0)
    with finishing(review):
        Review.objects.filter(pk=review.pk).update(mistakes=found["mistakes"])
