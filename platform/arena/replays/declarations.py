from arena.accounts.personal_data import EXPORTED_TABLES, JOB_FIELDS, ExportedTable
from arena.bots.personal_data import own_bots
from arena.jobs.kinds import JobKind
from arena.jobs.tasks import declare_jobs
from arena.matches.selectors import visible_matches
from arena.replays.analyses.turns import take_turn
from arena.replays.models import Analysis, Review
from arena.replays.tasks import run_review

REVIEWS = declare_jobs(
    JobKind(
        task="arena.review_game",
        jobs=Review.objects.all,
        work=run_review,
        weight=2,
        beside_slots=lambda: 1,
        max_slots=lambda slots: 0,
    )
)
ANALYSES = declare_jobs(
    JobKind(
        task="arena.analyse_version",
        jobs=Analysis.objects.all,
        suited_to=lambda host, analyses: analyses.order_by("not_before", "pk"),
        work=take_turn,
        weight=2,
        max_slots=lambda slots: max(slots // 4, 1),
    )
)

EXPORTED_TABLES.add(
    ExportedTable(
        "replays.analysis.requested_by",
        f"version_id games {JOB_FIELDS}",
        lambda user: Analysis.objects.filter(requested_by=user, version__bot__in=own_bots(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "replays.review.requested_by",
        f"match_id game {JOB_FIELDS}",
        lambda user: Review.objects.filter(
            requested_by=user, match__in=visible_matches(user).prefetch_related(None)
        ),
    )
)
