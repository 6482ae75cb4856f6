"""Everything under /api/v1/."""

from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from arena.accounts.api import TokenViewSet
from arena.bots.api import BotViewSet
from arena.bots.source_archive import SourcesView
from arena.evenings.api import EveningViewSet
from arena.ladder import api as ladder
from arena.leagues.api import LeagueViewSet
from arena.leagues.mailing.api import NoticeChoicesView, NoticesView
from arena.lti.api import CourseView
from arena.matches.api import MatchViewSet
from arena.operations import api as operations
from arena.play.api import TableViewSet
from arena.rehearsals.api import AdvanceView, RehearsalView
from arena.replays.analyses.api import AnalysisView
from arena.roster.api import RosterView
from arena.similarity.api import SimilarityView
from arena.web.openapi import ApiPage

router = SimpleRouter()
router.register("bots", BotViewSet, "api-bot")
router.register("leagues", LeagueViewSet, "api-league")
router.register(r"leagues/(?P<slug>[-\w]+)/evenings", EveningViewSet, "api-evening")
router.register("matches", MatchViewSet, "api-match")
router.register("tables", TableViewSet, "api-table")
router.register("tokens", TokenViewSet, "api-token")

urlpatterns = [
    path("", ApiPage.as_view(), name="api-page"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("bots/<id:id>/history/", ladder.HistoryView.as_view()),
    path("bots/<id:id>/opponents/", ladder.OpponentsView.as_view()),
    path("bots/<id:id>/statistics/", ladder.StatisticsView.as_view()),
    path("bots/<id:id>/versions/<id:number>/analysis/", AnalysisView.as_view()),
    path("leaderboard/", ladder.LeaderboardView.as_view()),
    path("leaderboard/crosstable/", ladder.CrosstableView.as_view()),
    path("leaderboard/csv/", ladder.LeaderboardSheetView.as_view(), name="api-leaderboard-csv"),
    path("matches/<id:id>/retry/", operations.RetryView.as_view()),
    path("notices/", NoticesView.as_view()),
    path("notices/choices/", NoticeChoicesView.as_view()),
    path("operations/", operations.OverviewView.as_view()),
    path("leagues/<slug:slug>/sources/", SourcesView.as_view(), name="api-sources"),
    path("leagues/<slug:slug>/roster/", RosterView.as_view()),
    path("leagues/<slug:slug>/platform/", CourseView.as_view()),
    path("leagues/<slug:slug>/rehearsal/", RehearsalView.as_view()),
    path("leagues/<slug:slug>/rehearsal/advance/", AdvanceView.as_view()),
    path("leagues/<slug:slug>/similarity/", SimilarityView.as_view()),
    path("", include("arena.leagues.managing.api_urls")),
    path("", include("arena.grades.api_urls")),
    path("", include("arena.tournaments.api.urls")),
    path("", include("arena.series.api_urls")),
    path("", include("arena.webhooks.api_urls")),
    path("", include("arena.workbench.api_urls")),
    path("", include("arena.contests.api_urls")),
    *router.urls,
]
