from arena.jobs.kinds import JobKind
from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.jobs.tasks import declare
from arena.matches.files import record_of_game
from arena.replays.analyses.turns import take_turn
from arena.replays.models import Analysis, Review
from tablic.records.read import checked_record
from tablic.review import review_game


def run_review(review: Review, host: Host) -> None:
    found = review_game(checked_record(record_of_game(review.match, review.game, None)), 0)
    with finishing(review):
        Review.objects.filter(pk=review.pk).update(mistakes=found["mistakes"])


REVIEWS = declare(
    JobKind(
        task="arena.review_game",
        jobs=Review.objects.all,
        work=run_review,
        weight=2,
        beside_slots=lambda: 1,
        most_slots=lambda slots: 0,
    )
)
ANALYSES = declare(
    JobKind(
        task="arena.analyse_version",
        jobs=Analysis.objects.all,
        suited_to=lambda host, analyses: analyses.order_by("not_before", "pk"),
        work=take_turn,
        weight=2,
        most_slots=lambda slots: max(slots // 4, 1),
    )
)
