from rest_framework.routers import SimpleRouter

from arena.series.api import SeriesViewSet

router = SimpleRouter()
router.register("series", SeriesViewSet, "api-series")
urlpatterns = router.urls
