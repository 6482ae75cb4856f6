from dataclasses import replace

from arena.bots.declarations import CHECKS
from arena.bots.freezing import EXTENSIONS
from arena.contests.kinds import CONTEST_KINDS
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.leagues.calendar import CALENDAR_EVENTS
from arena.matches.batches.running import declare_batches
from arena.series.kinds import DATE_KINDS
from arena.tournaments import panels
from arena.tournaments.calendar import calendar_events
from arena.tournaments.contest import TournamentContest
from arena.tournaments.dates import TournamentDates
from arena.tournaments.running.advancing import TournamentPlanner, advance_tournament, tournaments_due
from arena.tournaments.running.blockages import report_blockage, tournaments_that_may_be_blocked
from arena.tournaments.running.starting import checks_that_a_start_waits_for
from arena.tournaments.selectors.receipts import has_extension
from arena.web.panels import PANELS, Panel

TOURNAMENT_MATCHES = declare_batches(TournamentPlanner)
ENTRANTS_CHECKS = declare_jobs(
    replace(
        CHECKS,
        task="arena.check_entrant",
        jobs=checks_that_a_start_waits_for,
        weight=8,
        most_slots=lambda slots: slots - 1,
    )
)
STEPS.add(Step.for_each(tournaments_due, advance_tournament))
STEPS.add(Step.for_each(tournaments_that_may_be_blocked, report_blockage, Pace.MAIL))
EXTENSIONS.add(has_extension)
CALENDAR_EVENTS.add(calendar_events)
CONTEST_KINDS.add(TournamentContest)
DATE_KINDS.add(TournamentDates)
PANELS.add(Panel("beside a league's own page", "tournaments/panels/coming.html", panels.coming))
PANELS.add(Panel("a series' dates under way", "tournaments/panels/under_way.html", panels.under_way))
PANELS.add(Panel("under a season's table", "tournaments/panels/played.html", panels.played))
