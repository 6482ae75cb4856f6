from django.urls import path

from arena.matches import views
from arena.matches.forecast_views import forecast_part

urlpatterns = [
    path("leagues/new/forecast/", forecast_part, name="league-forecast"),
    path("leagues/<slug:slug>/matches/", views.league_matches, name="league-matches"),
    path("bots/<id:bot_id>/matches/", views.bot_matches, name="bot-matches"),
    path("bots/<id:bot_id>/friendly/new/", views.new_friendly, name="new-friendly"),
    path("bots/<id:bot_id>/friendly/", views.friendly, name="friendly"),
    path("matches/<id:match_id>/", views.match_page, name="match"),
    path("matches/<id:match_id>/again/", views.play_again, name="play-again"),
    path("matches/<id:match_id>/logs/<id:position>/", views.log, name="log"),
]
