from arena.jobs.kinds import JobKind
from arena.jobs.tasks import declare_jobs
from arena.workbench.models import VersionTest
from arena.workbench.tasks import play_turn, tests_suited_to

VERSION_TESTS = declare_jobs(
    JobKind(
        task="arena.test_version",
        jobs=VersionTest.objects.all,
        suited_to=tests_suited_to,
        work=play_turn,
        weight=2,
        beside_slots=lambda: 1,
        most_slots=lambda slots: max(slots // 4 - 1, 0),
    )
)
