from rest_framework.routers import SimpleRouter

from arena.tournaments.api.series import SeriesViewSet
from arena.tournaments.api.views import EntryViewSet, TournamentViewSet
from arena.web.converters import ID_PATTERN

router = SimpleRouter()
router.register("tournaments", TournamentViewSet, "api-tournament")
router.register(f"tournaments/(?P<tournament>{ID_PATTERN})/entries", EntryViewSet, "api-entry")
router.register("series", SeriesViewSet, "api-series")

urlpatterns = router.urls
