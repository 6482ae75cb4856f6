from django.urls import path
from rest_framework.routers import SimpleRouter

from arena.workbench import api

router = SimpleRouter()
router.register("me/bots", api.OwnBotViewSet, "api-own-bot")
router.register("tests", api.VersionTestViewSet, "api-version-test")

urlpatterns = [
    path("kit/", api.KitView.as_view()),
    path("me/", api.MeView.as_view()),
    path("leagues/<slug:slug>/games/", api.GamesView.as_view(), name="api-games"),
    path("leagues/<slug:slug>/test-quota/", api.QuotaView.as_view()),
    *router.urls,
]
