from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.privacy.deletion import erase_deleted_sources
from arena.privacy.league_deletion import clear_deleted_leagues, deleted_leagues
from arena.privacy.models import Export
from arena.privacy.services import forget_old_exports
from arena.privacy.tasks import pack_export

EXPORTS = declare_jobs(
    JobKind(
        task="arena.export",
        jobs=Export.objects.all,
        work=pack_export,
        weight=2,
        beside_slots=lambda: 1,
        max_slots=lambda slots: 0,
    )
)
STEPS.add(Step(clear_deleted_leagues, due=deleted_leagues))
STEPS.add(Step(erase_deleted_sources, Pace.UPKEEP))
STEPS.add(Step(forget_old_exports, Pace.UPKEEP))
