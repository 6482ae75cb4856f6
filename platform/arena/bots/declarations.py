from django.utils.translation import gettext_lazy as _

from arena.accounts.personal_data import EXPORTED_TABLES, JOB_FIELDS, ExportedTable
from arena.accounts.services import UPLOADABLE_BOTS
from arena.bots import league_acts
from arena.bots.checking import run_check
from arena.bots.house import add_house_bots
from arena.bots.models import Bot, BotEvent, Check, Upload
from arena.bots.panels import upload_button
from arena.bots.personal_data import BOT_TABLES, SOURCE_IS_NEEDED, BotTable, is_being_checked, own_bots
from arena.bots.tasks import checks_suited_to
from arena.jobs.kinds import JobKind
from arena.jobs.tasks import declare_jobs
from arena.leagues.access import visible_leagues
from arena.leagues.locking import CONTENT_LOCKS, lock_rows
from arena.leagues.managing.archiving import AFTER_RESTORING
from arena.leagues.managing.copying import COPIERS
from arena.leagues.managing.removal import AFTER_REMOVING, REMOVAL_EFFECTS
from arena.leagues.navigation import MANAGE_PAGES, ManagePage, Section
from arena.web.panels import PANELS, Panel

CHECKS = declare_jobs(
    JobKind(
        task="arena.check_version",
        jobs=Check.objects.all,
        suited_to=checks_suited_to,
        work=run_check,
        weight=3,
        beside_slots=lambda: 1,
        max_slots=lambda slots: slots // 2,  # a check may take minutes, and a tournament can't wait for it
    )
)

PANELS.add(Panel("league authors' buttons", "bots/upload_button.html", upload_button, order=10))
MANAGE_PAGES.add(ManagePage("reference-bots", _("Reference bots"), 10, section=Section.BOTS))
MANAGE_PAGES.add(ManagePage("league-sources", _("Sources"), 20, section=Section.BOTS))
COPIERS.add(league_acts.copy_house_and_reference_bots)
AFTER_RESTORING.add(add_house_bots)
CONTENT_LOCKS.add(lambda league: lock_rows(league.bots.all()))
AFTER_REMOVING.add(league_acts.release_bots)
REMOVAL_EFFECTS.add(league_acts.effects_on_bots)

EXPORTED_TABLES.add(
    ExportedTable(
        "bots.bot.owner",
        "league_id name description active_version_id source_is_public retired disqualified created_at",
        lambda user: own_bots(user).filter(owner=user),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "bots.bot_teammates.user",
        "bot_id",
        lambda user: Bot.teammates.through.objects.filter(user=user, bot__in=own_bots(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "bots.botevent.user",
        "bot_id kind at",
        lambda user: BotEvent.objects.filter(user=user, bot__league__in=visible_leagues(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "bots.upload.sent_by",
        "version_id received_at sha256",
        lambda user: Upload.objects.filter(sent_by=user, version__bot__in=own_bots(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "bots.check.requested_by",
        f"version_id {JOB_FIELDS}",
        lambda user: Check.objects.filter(requested_by=user, version__bot__in=own_bots(user)),
    )
)

BOT_TABLES.add(
    BotTable(
        "versions",
        "bot_id number status faulty_streak error as_sent note created_at",
        lambda bot, user: bot.versions.all(),
    )
)
SOURCE_IS_NEEDED.add(is_being_checked)
UPLOADABLE_BOTS.add(lambda user: {bot.pk: f"{bot.name} ({bot.league.name})" for bot in own_bots(user)})
