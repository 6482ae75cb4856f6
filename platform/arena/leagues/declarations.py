from django.utils.translation import gettext_lazy as _

from arena.accounts.personal_data import EXPORTED_TABLES, ExportedTable
from arena.jobs.steps import STEPS, Pace, Step
from arena.leagues.access import visible_leagues
from arena.leagues.attention import NEEDS_ATTENTION, concerns_about_members
from arena.leagues.deadlines import DEADLINE_APPROACHING, forget_past_deadlines
from arena.leagues.events import EVENT_KINDS
from arena.leagues.mail import notices_to_mail, send_notices
from arena.leagues.models import Digest, LogLine, Notice, NoticeChoices
from arena.leagues.navigation import (
    MANAGE,
    MANAGE_PAGES,
    TABS,
    ManagePage,
    Section,
    Tab,
    for_organisers,
    for_staff,
)
from arena.leagues.notices import GENERAL, NOTICE_KINDS

STEPS.add(Step(send_notices, Pace.MAIL, due=notices_to_mail))
STEPS.add(Step(forget_past_deadlines, Pace.UPKEEP))
NOTICE_KINDS.add(GENERAL)
EVENT_KINDS.add(DEADLINE_APPROACHING)

TABS.add(Tab(MANAGE, _("Manage"), 90, for_staff))
MANAGE_PAGES.add(ManagePage(MANAGE, _("Overview"), 10, section=Section.LEAGUE))
MANAGE_PAGES.add(ManagePage("league-settings", _("Settings"), 20, for_organisers, section=Section.LEAGUE))
MANAGE_PAGES.add(ManagePage("league-members", _("Members"), 30, section=Section.LEAGUE))
MANAGE_PAGES.add(ManagePage("staff-log", _("Staff log"), 80, section=Section.LEAGUE))
MANAGE_PAGES.add(
    ManagePage("league-years", _("Archive, copy or delete"), 90, for_organisers, section=Section.LEAGUE)
)
NEEDS_ATTENTION.add(concerns_about_members)

EXPORTED_TABLES.add(
    ExportedTable(
        "leagues.membership.user",
        "league_id is_organiser is_assistant is_owner",
        lambda user: user.memberships.all(),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "leagues.notice.user",
        "league_id title text created_at read",
        lambda user: Notice.objects.filter(user=user, league__in=visible_leagues(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "leagues.staffact.by",
        "league_id page at",
        lambda user: LogLine.objects.filter(by=user, league__in=visible_leagues(user)),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "leagues.staffact.about",
        "league_id page at",
        lambda user: LogLine.objects.filter(about=user, league__in=visible_leagues(user), round=0),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "leagues.noticechoices.user",
        "muted unmailed digest_only",
        lambda user: NoticeChoices.objects.filter(user=user),
    )
)
EXPORTED_TABLES.add(
    ExportedTable("leagues.digest.user", "created_at", lambda user: Digest.objects.filter(user=user))
)
