from arena.accounts.personal_data import (
    ACCOUNT_DELETED,
    ACCOUNT_LOCKS,
    EXPORTED_TABLES,
    JOB_FIELDS,
    ExportedTable,
)
from arena.bots.personal_data import BEFORE_ERASING_SOURCE
from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.leagues.access import visible_leagues
from arena.leagues.managing.archiving import BEFORE_DELETING
from arena.play.clearing import (
    clear_old_games,
    close_games_in,
    close_games_with,
    leave_every_table,
    lock_games_of,
)
from arena.play.dealer import deal
from arena.play.models import DealerJob, GameReview, Seat, UnaidedResult
from arena.play.selectors import exported_games
from arena.play.tasks import dealers_suited_to, run_review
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
GAME_REVIEWS = declare_jobs(
    JobKind(
        task="arena.review_table",
        jobs=GameReview.objects.all,
        work=run_review,
        weight=8,
        max_slots=lambda slots: max(slots // 2, 1),
    )
)
STEPS.add(Step(clear_old_games, Pace.UPKEEP))

PANELS.add(
    Panel("league buttons", "play/play_button.html", lambda page: None if page["league"].archived_at else {})
)
BEFORE_ERASING_SOURCE.add(close_games_with)
BEFORE_DELETING.add(close_games_in)
ACCOUNT_LOCKS.add(lock_games_of)
ACCOUNT_DELETED.add(leave_every_table)

EXPORTED_TABLES.add(
    ExportedTable(
        "play.humangame.user",
        "league_id teams seat target deal shown_seed decisions created_at moved_at",
        exported_games,
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "play.seat.user",
        "game_id number has_left was_aided",
        lambda user: Seat.objects.filter(user=user, game__league__in=visible_leagues(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "play.unaidedresult.user",
        "version_id target wins at",
        lambda user: UnaidedResult.objects.filter(user=user, version__bot__league__in=visible_leagues(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "play.gamereview.requested_by",
        f"game_id mistakes {JOB_FIELDS}",
        lambda user: GameReview.objects.filter(requested_by=user, game__league__in=visible_leagues(user)),
    )
)
