from django.utils.translation import gettext_lazy as _

from arena.accounts.personal_data import EXPORTED_TABLES, JOB_FIELDS, ExportedTable
from arena.bots.personal_data import BEFORE_ERASING_SOURCE, own_bots
from arena.jobs.kinds import JobKind
from arena.jobs.tasks import declare_jobs
from arena.leagues.navigation import TAB_VIEWS, TabView
from arena.workbench.models import VersionTest
from arena.workbench.services import stop_tests_against
from arena.workbench.tasks import play_turn, tests_suited_to

VERSION_TESTS = declare_jobs(
    JobKind(
        task="arena.test_version",
        jobs=VersionTest.objects.all,
        suited_to=tests_suited_to,
        work=play_turn,
        weight=2,
        beside_slots=lambda: 1,
        max_slots=lambda slots: max(slots // 4 - 1, 0),
    )
)

TAB_VIEWS.add(TabView("workbench", _("Workbench"), 20, subpages=("version-test",), tab="league-matches"))
BEFORE_ERASING_SOURCE.add(stop_tests_against)

EXPORTED_TABLES.add(
    ExportedTable(
        "workbench.versiontest.requested_by",
        f"league_id new_id old_id elo0 elo1 max_games outcome seconds {JOB_FIELDS}",
        lambda user: VersionTest.objects.filter(requested_by=user, new__bot__in=own_bots(user)),
    )
)
