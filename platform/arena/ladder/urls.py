from django.urls import path

from arena.ladder import views

urlpatterns = [
    path("leagues/<slug:slug>/", views.leaderboard_page, name="leaderboard"),
    path("leagues/<slug:slug>/crosstable/", views.crosstable_page, name="crosstable"),
    path("bots/<id:bot_id>/opponents/", views.opponents_page, name="opponents"),
]
