from django.urls import include, path, re_path
from rest_framework.routers import SimpleRouter

from arena.bots.api import BotViewSet
from arena.ladder.api import LeaderboardView
from arena.leagues.api import LeagueViewSet
from arena.matches.api import MatchViewSet
from arena.web.api import no_such_route

router = SimpleRouter()
router.register("bots", BotViewSet, "api-bot")
router.register("leagues", LeagueViewSet, "api-league")
router.register("matches", MatchViewSet, "api-match")

urlpatterns = [
    path("api/v1/", include(router.urls)),
    path("api/v1/leaderboard/", LeaderboardView.as_view()),
    re_path(r"^api/.*/$", no_such_route),
    path("", include("arena.operations.urls")),
    path("", include("arena.accounts.urls")),
    path("", include("arena.leagues.urls")),
    path("", include("arena.bots.urls")),
    path("", include("arena.matches.urls")),
    path("", include("arena.ladder.urls")),
]
