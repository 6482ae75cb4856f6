from arena.contests import league_pages
from arena.contests.kinds import CONTEST_KINDS
from arena.contests.league_contest import LeagueContest
from arena.leagues.invitations import ENTRY_CONDITIONS
from arena.web.panels import PANELS, Panel

CONTEST_KINDS.add(LeagueContest)
ENTRY_CONDITIONS.add(league_pages.require_conditions_met)
PANELS.add(Panel("in place of the button to join", "contests/join.html", league_pages.conditions_link))
PANELS.add(Panel("a listed league's logo", "contests/tile_logo.html", league_pages.listed_logo))
