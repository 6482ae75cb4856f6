from django.utils.translation import gettext_lazy as _

from arena.accounts.personal_data import ACCOUNT_DELETED, ACCOUNT_LOCKS, EXPORTED_TABLES, ExportedTable
from arena.bots.personal_data import BEFORE_ERASING_SOURCE, SOURCE_IS_NEEDED
from arena.evenings import daily, league_acts, panels
from arena.evenings.best_bots import deals_suited_to, play_deal
from arena.evenings.closing import EVENING_FINISHED, evenings_due, up_to_date
from arena.evenings.dates import EveningDates, calendar_events
from arena.evenings.models import Attendee, BotDeal, DealScore
from arena.evenings.playing import next_table_by_id, score_game
from arena.evenings.scoring import counted_scores
from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.leagues.access import visible_leagues
from arena.leagues.calendar import CALENDAR_EVENTS
from arena.leagues.events import EVENT_KINDS
from arena.leagues.locking import CONTENT_LOCKS
from arena.leagues.managing.archiving import BEFORE_ARCHIVING, BEFORE_DELETING
from arena.leagues.managing.copying import COPIERS
from arena.leagues.navigation import TAB_VIEWS, TabView
from arena.play.clearing import VISITOR_SIGNED_IN
from arena.play.replaying import SCORES_IN_EVENT
from arena.play.seating import NEXT_TABLE_OF_EVENING
from arena.play.services import GAME_ENDED
from arena.series.kinds import DATE_KINDS
from arena.web.panels import PANELS, Panel

BOT_DEALS = declare_jobs(
    JobKind(
        task="arena.play_evening_deal",
        jobs=BotDeal.objects.all,
        suited_to=deals_suited_to,
        work=play_deal,
        weight=8,
    )
)
STEPS.add(Step.for_each(evenings_due, up_to_date))
STEPS.add(Step(daily.forget_old_visitors, Pace.UPKEEP))
STEPS.add(Step(league_acts.replace_deleted_opponents, Pace.UPKEEP))

NEXT_TABLE_OF_EVENING.add(next_table_by_id)
GAME_ENDED.add(score_game)
SCORES_IN_EVENT.add(counted_scores)
VISITOR_SIGNED_IN.add(daily.adopt_visitors_deals)
DATE_KINDS.add(EveningDates)
CALENDAR_EVENTS.add(calendar_events)
EVENT_KINDS.add(EVENING_FINISHED)

TAB_VIEWS.add(TabView("league-tournaments", _("For bots"), 10, tab="league-tournaments"))
TAB_VIEWS.add(TabView("evenings", _("Evenings for people"), 20, tab="league-tournaments"))
PANELS.add(Panel("beside the form for a new table", "evenings/offers.html", panels.offers))
PANELS.add(Panel("beside an event's game", "evenings/panels/beside_the_table.html", panels.at_the_table))
PANELS.add(Panel("after an event's game", "evenings/panels/after_a_deal.html", panels.at_the_table))
PANELS.add(Panel("a series' dates under way", "evenings/panels/under_way.html", panels.under_way))
PANELS.add(Panel("under a season's table", "evenings/panels/played.html", panels.played))

BEFORE_ARCHIVING.add(league_acts.require_all_closed)
CONTENT_LOCKS.add(league_acts.lock_evenings)
BEFORE_DELETING.add(league_acts.cancel_unfinished)
COPIERS.add(league_acts.copy_coming_evenings)
SOURCE_IS_NEEDED.add(league_acts.is_being_played)
BEFORE_ERASING_SOURCE.add(league_acts.replace_opponent)
ACCOUNT_LOCKS.add(league_acts.lock_evenings_of)
ACCOUNT_DELETED.add(league_acts.forget_attendance)

EXPORTED_TABLES.add(
    ExportedTable(
        "evenings.attendee.user",
        "evening_id evening__name evening__day is_struck rank",
        lambda user: Attendee.objects.filter(user=user, evening__league__in=visible_leagues(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "evenings.dealscore.attendee",
        "attendee_id deal game_id lead is_forfeit",
        lambda user: DealScore.objects.filter(
            attendee__user=user, attendee__evening__league__in=visible_leagues(user)
        ),
    )
)
