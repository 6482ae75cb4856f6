import math
from dataclasses import replace
from datetime import timedelta

from django.utils.translation import gettext_lazy as _

from arena.bots.declarations import CHECKS
from arena.bots.freezing import EXTENSIONS
from arena.bots.personal_data import BOT_TABLES, SOURCE_IS_NEEDED, BotTable
from arena.bots.staff_views import AFTER_DISQUALIFYING, DISQUALIFICATION_EFFECTS
from arena.contests.kinds import CONTEST_KINDS
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.leagues.attention import NEEDS_ATTENTION
from arena.leagues.calendar import CALENDAR_EVENTS
from arena.leagues.deadlines import declare_deadlines
from arena.leagues.events import EVENT_KINDS
from arena.leagues.locking import CONTENT_LOCKS
from arena.leagues.managing.archiving import BEFORE_ARCHIVING, BEFORE_DELETING
from arena.leagues.managing.copying import COPIERS
from arena.leagues.managing.removal import AFTER_REMOVING, REMOVAL_EFFECTS
from arena.leagues.navigation import TABS, Tab
from arena.leagues.notices import NOTICE_KINDS
from arena.matches.batches.running import declare_batches
from arena.matches.events import MATCH_EVENTS, MatchEvent
from arena.matches.forecasts import WORKLOADS, Workload
from arena.series.kinds import DATE_KINDS
from arena.similarity.report import COUNTED_VERSIONS
from arena.tournaments import attention, league_acts, panels
from arena.tournaments.calendar import calendar_events
from arena.tournaments.contest import TournamentContest
from arena.tournaments.dates import TournamentDates
from arena.tournaments.models import Entry, Tournament
from arena.tournaments.running import events
from arena.tournaments.running.advancing import TournamentPlanner, advance_tournament, tournaments_due
from arena.tournaments.running.blockages import report_blockage, tournaments_that_may_be_blocked
from arena.tournaments.running.starting import checks_that_a_start_waits_for
from arena.tournaments.selectors.receipts import has_extension
from arena.tournaments.services.notices import TOURNAMENT_NOTICES
from arena.web.panels import PANELS, Panel

TOURNAMENT_MATCHES = declare_batches(TournamentPlanner)
ENTRANTS_CHECKS = declare_jobs(
    replace(
        CHECKS,
        task="arena.check_entrant",
        jobs=checks_that_a_start_waits_for,
        weight=8,
        max_slots=lambda slots: slots - 1,
    )
)
STEPS.add(Step.for_each(tournaments_due, advance_tournament))
STEPS.add(Step.for_each(tournaments_that_may_be_blocked, report_blockage, Pace.MAIL))
declare_deadlines(
    "tournament", lambda: Tournament.objects.filter(status=Tournament.Status.SCHEDULED), "deadline"
)
for kind in (events.STARTED, events.ROUND_FINISHED, events.FINISHED):
    EVENT_KINDS.add(kind)
NOTICE_KINDS.add(TOURNAMENT_NOTICES)
EXTENSIONS.add(has_extension)
CALENDAR_EVENTS.add(calendar_events)
CONTEST_KINDS.add(TournamentContest)
DATE_KINDS.add(TournamentDates)
MATCH_EVENTS.add(MatchEvent("tournament", "fixture", "tournament_id"))
PANELS.add(Panel("beside a league's own page", "tournaments/panels/coming.html", panels.coming))
PANELS.add(Panel("a series' dates under way", "tournaments/panels/under_way.html", panels.under_way))
PANELS.add(Panel("under a season's table", "tournaments/panels/played.html", panels.played))

TABS.add(Tab("league-tournaments", _("Tournaments"), 40))
BEFORE_ARCHIVING.add(league_acts.require_all_ended)
BEFORE_DELETING.add(league_acts.cancel_unfinished)
NEEDS_ATTENTION.add(attention.concerns)
COPIERS.add(league_acts.copy_coming_tournaments)
CONTENT_LOCKS.add(league_acts.lock_tournaments)
AFTER_REMOVING.add(league_acts.withdraw_bots)
REMOVAL_EFFECTS.add(league_acts.effects_of_removal)
AFTER_DISQUALIFYING.add(league_acts.advance_tournaments_of)
DISQUALIFICATION_EFFECTS.add(league_acts.effects_of_disqualification)
COUNTED_VERSIONS.add(lambda leagues: Entry.objects.filter(tournament__league__in=leagues).values("version"))

BOT_TABLES.add(
    BotTable(
        "tournaments",
        "tournament_id bot_id state pinned_id extended_to version_id rank is_guest categories "
        "chosen_categories prizes",
        lambda bot, user: Entry.objects.filter(bot=bot),
    )
)
SOURCE_IS_NEEDED.add(league_acts.may_yet_play)
PANELS.add(Panel("notices", "tournaments/notices.html", panels.notices))
PANELS.add(Panel("a bot's page", "tournaments/trophies.html", panels.trophies))

WORKLOADS.add(
    Workload(
        _("A Swiss tournament"),
        lambda people, seating: math.ceil(math.log2(people)) * seating.default_games,
        timedelta(hours=3),
    )
)
