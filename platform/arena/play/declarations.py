from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.play.dealer import deal
from arena.play.models import DealerJob
from arena.play.services import clear_old_games
from arena.play.tasks import dealers_suited_to

DEALERS = declare_jobs(
    JobKind(
        task="arena.deal",
        jobs=DealerJob.objects.all,
        suited_to=dealers_suited_to,
        work=deal,
        weight=100,
        beside_slots=lambda: 1,
        most_slots=lambda slots: 0,
    )
)
STEPS.add(Step(clear_old_games, Pace.UPKEEP))
