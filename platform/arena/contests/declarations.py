from django.utils.translation import pgettext_lazy

from arena.accounts.personal_data import ACCOUNT_DELETED, EXPORTED_TABLES, ExportedTable
from arena.contests import attention, league_pages
from arena.contests.announcing import ANNOUNCED, ANNOUNCEMENT_NOTICES
from arena.contests.deleted_accounts import pass_on_applications
from arena.contests.editing import copy_league_page
from arena.contests.kinds import CONTEST_KINDS
from arena.contests.league_contest import LeagueContest
from arena.contests.models import Acceptance, Application
from arena.leagues.attention import NEEDS_ATTENTION
from arena.leagues.events import EVENT_KINDS
from arena.leagues.invitations import ENTRY_CONDITIONS
from arena.leagues.managing.copying import COPIERS
from arena.leagues.navigation import TAB_VIEWS, TabView
from arena.leagues.notices import NOTICE_KINDS
from arena.web.panels import PANELS, Panel

CONTEST_KINDS.add(LeagueContest)
EVENT_KINDS.add(ANNOUNCED)
NOTICE_KINDS.add(ANNOUNCEMENT_NOTICES)
ENTRY_CONDITIONS.add(league_pages.require_conditions_met)
PANELS.add(Panel("in place of the button to join", "contests/join_button.html", league_pages.conditions_link))
PANELS.add(Panel("a listed league's logo", "contests/tile_logo.html", league_pages.listed_logo))


PANELS.add(Panel("league logo", "contests/logo.html", league_pages.logo))
PANELS.add(Panel("league entry", "contests/join_button.html", league_pages.join_button))
TAB_VIEWS.add(
    TabView("league-about", pgettext_lazy("a league", "About"), 10, league_pages.shows_about, tab="rules")
)
NEEDS_ATTENTION.add(attention.concerns)
COPIERS.add(lambda copy: copy_league_page(copy.old, copy.new))
ACCOUNT_DELETED.add(pass_on_applications)

EXPORTED_TABLES.add(
    ExportedTable(
        "contests.acceptance.user",
        "wording__page__league_id wording__page__kind wording__page__contest_id wording__text at",
        lambda user: Acceptance.objects.filter(user=user),
    )
)
EXPORTED_TABLES.add(
    ExportedTable(
        "contests.application.user",
        "page__league_id page__kind page__contest_id bot_id message created_at state reason",
        lambda user: Application.objects.filter(user=user),
    )
)
