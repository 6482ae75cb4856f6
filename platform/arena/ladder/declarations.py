from django.utils.translation import gettext_lazy as _

from arena.bots.personal_data import BOT_TABLES, BotTable
from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.ladder import embeds, rating, workloads
from arena.ladder.archiving import drop_queued_matches
from arena.ladder.models import PastRating
from arena.ladder.news import telling
from arena.ladder.scheduling import ladders_to_wake, relief_slots, top_up, wake_rested_ladders
from arena.ladder.starting import leagues_without_a_ladder, start_ladder
from arena.ladder.tasks import refit_after, refit_ladder
from arena.leagues.events import EVENT_KINDS
from arena.leagues.managing.archiving import BEFORE_ARCHIVING
from arena.leagues.navigation import TAB_VIEWS, TABS, Tab, TabView
from arena.leagues.notices import NOTICE_KINDS
from arena.matches.backlog import BACKLOGS
from arena.matches.batches.progress import LADDER_WEIGHT
from arena.matches.forecasts import WORKLOADS
from arena.matches.models import Match
from arena.matches.playable import suited_to
from arena.matches.playing import play_match
from arena.web.panels import PANELS, Panel

FIRST_MATCHES = declare_jobs(
    JobKind(
        task="arena.play_first_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.LADDER, priority=Match.Priority.SOMEONE_WAITS),
        suited_to=suited_to,
        work=play_match,
        afterwards=refit_after,
        weight=3,
        beside_slots=lambda: 1,
    )
)
LADDER_MATCHES = declare_jobs(
    JobKind(
        task="arena.play_ladder_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.LADDER, priority__gt=Match.Priority.SOMEONE_WAITS),
        suited_to=suited_to,
        work=play_match,
        afterwards=refit_after,
        refill=top_up,
        weight=LADDER_WEIGHT,
        beside_slots=relief_slots,
    )
)
STEPS.add(Step.for_each(leagues_without_a_ladder, start_ladder))
STEPS.add(Step(wake_rested_ladders, due=ladders_to_wake))
STEPS.add(Step.for_each(rating.ladders_behind_their_results, refit_ladder, Pace.AFTER_TICK))
STEPS.add(Step.for_each(telling.ladders_with_news, telling.tell_news, Pace.AFTER_TICK, can_wait=True))

EVENT_KINDS.add(telling.LEADER_CHANGED)
for kind in (telling.FIRM, telling.OVERTAKEN, telling.LEADING):
    NOTICE_KINDS.add(kind)
PANELS.add(Panel("a bot's page", "ladder/badge.html", embeds.badge_panel, order=90))

TABS.add(Tab("leaderboard", _("Leaderboard"), 10))
TAB_VIEWS.add(TabView("leaderboard", _("Ratings"), 10, tab="leaderboard"))
TAB_VIEWS.add(TabView("race", _("Over time"), 20, lambda page: page["shows_ratings"], tab="leaderboard"))
TAB_VIEWS.add(
    TabView("crosstable", _("Crosstable"), 30, lambda page: page["shows_ratings"], tab="leaderboard")
)
BEFORE_ARCHIVING.add(drop_queued_matches)

BOT_TABLES.add(
    BotTable(
        "ratings",
        "bot_id version_id at elo low high games",
        lambda bot, user: PastRating.objects.filter(bot=bot) if bot.league.shows_ratings_to(user) else None,
    )
)

WORKLOADS.add(workloads.FIRST_LEADERBOARD)
WORKLOADS.add(workloads.EVENING_OF_UPLOADS)
BACKLOGS.add(workloads.seconds_until_firm)
