from django.urls import path
from rest_framework.routers import SimpleRouter

from arena.leagues.managing import api

router = SimpleRouter()
router.register(r"leagues/(?P<slug>[-\w]+)/members", api.MemberViewSet, "api-member")

urlpatterns = [
    path("leagues/<slug:slug>/log/", api.LogView.as_view()),
    path("leagues/<slug:slug>/archive/", api.ArchiveView.as_view()),
    path("leagues/<slug:slug>/copy/", api.CopyView.as_view()),
    *router.urls,
]
