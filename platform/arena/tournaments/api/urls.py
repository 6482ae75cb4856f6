from rest_framework.routers import SimpleRouter

from arena.contests.api_urls import contest_api_routes
from arena.tournaments.api.views import EntryViewSet, TournamentViewSet
from arena.tournaments.contest import TournamentContest
from arena.web.converters import ID_PATTERN

router = SimpleRouter()
router.register("tournaments", TournamentViewSet, "api-tournament")
router.register(f"tournaments/(?P<tournament>{ID_PATTERN})/entries", EntryViewSet, "api-entry")

urlpatterns = [
    *router.urls,
    *contest_api_routes(TournamentContest, "tournaments/<id:tournament>/", "tournament"),
]
