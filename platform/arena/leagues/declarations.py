from django.utils.translation import gettext_lazy as _

from arena.accounts.personal_data import EXPORTED_TABLES, ExportedTable
from arena.jobs.steps import STEPS, Pace, Step
from arena.leagues.access import visible_leagues
from arena.leagues.attention import NEEDS_ATTENTION, concerns_about_members
from arena.leagues.mail import notices_to_mail, send_notices
from arena.leagues.models import LogLine, Notice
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

STEPS.add(Step(send_notices, Pace.MAIL, due=notices_to_mail))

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
