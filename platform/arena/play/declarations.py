from arena.accounts.personal_data import EXPORTED_TABLES, ExportedTable
from arena.bots.models import Bot
from arena.bots.personal_data import BEFORE_ERASING_SOURCE
from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.leagues.access import visible_leagues
from arena.play.dealer import deal
from arena.play.models import DealerJob, HumanGame
from arena.play.services import clear_old_games, close_games_with
from arena.play.tasks import dealers_suited_to
from arena.web.panels import PANELS, Panel

DEALERS = declare_jobs(
    JobKind(
        task="arena.deal",
        jobs=DealerJob.objects.all,
        suited_to=dealers_suited_to,
        work=deal,
        weight=100,
        beside_slots=lambda: 1,
        max_slots=lambda slots: 0,
    )
)
STEPS.add(Step(clear_old_games, Pace.UPKEEP))

PANELS.add(
    Panel("league buttons", "play/play_button.html", lambda page: None if page["league"].archived_at else {})
)
BEFORE_ERASING_SOURCE.add(lambda version: close_games_with(Bot.objects.filter(pk=version.bot_id)))

EXPORTED_TABLES.add(
    ExportedTable(
        "play.humangame.user",
        "league_id teams seat target decisions created_at moved_at",
        lambda user: HumanGame.objects.filter(user=user, league__in=visible_leagues(user)),
    )
)
