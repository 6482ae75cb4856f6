from django.utils.translation import gettext_lazy as _

from arena.accounts.personal_data import EXPORTED_TABLES, JOB_FIELDS, ExportedTable
from arena.bots.personal_data import BOT_TABLES, SOURCE_IS_NEEDED, BotTable
from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.leagues.managing.archiving import BEFORE_DELETING
from arena.leagues.navigation import TAB_VIEWS, TABS, Tab, TabView
from arena.matches.batches.running import advance, batches_due, cancel
from arena.matches.forecast_views import forecast_context
from arena.matches.models import Batch, Match
from arena.matches.personal_data import finished_seats, has_matches_to_play
from arena.matches.playing import play_match
from arena.matches.pruning import prune_old_records
from arena.matches.selectors import visible_matches
from arena.matches.tasks import friendlies_suited_to
from arena.matches.totals import count_revealed_result, revealed_results
from arena.web.panels import PANELS, Panel

FRIENDLY_MATCHES = declare_jobs(
    JobKind(
        task="arena.play_friendly_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.FRIENDLY),
        suited_to=friendlies_suited_to,
        work=play_match,
        weight=8,
        beside_slots=lambda: 3,
        max_slots=lambda slots: 0,
    )
)
STEPS.add(Step.for_each(batches_due, advance))
STEPS.add(Step.for_each(revealed_results, count_revealed_result))
STEPS.add(Step(prune_old_records, Pace.UPKEEP))

TABS.add(Tab("league-matches", _("Matches"), 30))
TAB_VIEWS.add(TabView("league-matches", _("All matches"), 10, tab="league-matches"))
PANELS.add(
    Panel(
        "under a new league's terms",
        "matches/forecast_panel.html",
        lambda page: forecast_context(page["request"].GET, page["request"].POST),
    )
)
BEFORE_DELETING.add(lambda league: cancel(Batch.objects.filter(league=league)))

EXPORTED_TABLES.add(
    ExportedTable(
        "matches.match.requested_by",
        f"league_id kind deals target draws {JOB_FIELDS}",
        lambda user: visible_matches(user).prefetch_related(None).filter(requested_by=user),
    )
)

BOT_TABLES.add(
    BotTable("results", "match_id position version_id bot_id wins faults points first_fault", finished_seats)
)
SOURCE_IS_NEEDED.add(has_matches_to_play)
