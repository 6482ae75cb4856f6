from arena.bots.checking import run_check
from arena.bots.models import Check
from arena.bots.tasks import checks_suited_to
from arena.jobs.kinds import JobKind
from arena.jobs.tasks import declare_jobs

CHECKS = declare_jobs(
    JobKind(
        task="arena.check_version",
        jobs=Check.objects.all,
        suited_to=checks_suited_to,
        work=run_check,
        weight=3,
        beside_slots=lambda: 1,
        most_slots=lambda slots: slots // 2,  # a check may take minutes, and a tournament can't wait for it
    )
)
