from django.db.models import Q

from arena.accounts.personal_data import EXPORTED_TABLES, JOB_FIELDS, ExportedTable
from arena.bots.panels import if_may_upload
from arena.bots.personal_data import own_bots
from arena.editor.models import Draft, Run
from arena.editor.playing import play_run
from arena.editor.runs import forget_old_runs
from arena.editor.tasks import runs_suited_to
from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.leagues.access import visible_leagues
from arena.web.panels import PANELS, Panel

RUNS = declare_jobs(
    JobKind(
        task="arena.play_run",
        jobs=Run.objects.all,
        suited_to=runs_suited_to,
        work=play_run,
        weight=8,
        beside_slots=lambda: 2,  # its author is watching, so it waits for no match
    )
)
STEPS.add(Step(forget_old_runs, Pace.UPKEEP))

PANELS.add(Panel("league authors' buttons", "editor/write_button.html", if_may_upload, order=20))

EXPORTED_TABLES.add(
    ExportedTable(
        "editor.draft.user",
        "league_id bot_id language code saved_at",
        lambda user: Draft.objects.filter(Q(bot=None) | Q(bot__in=own_bots(user)), user=user),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "editor.run.user",
        f"league_id bot_id opponent seed seconds {JOB_FIELDS}",
        lambda user: Run.objects.filter(user=user, league__in=visible_leagues(user)),
    )
)
