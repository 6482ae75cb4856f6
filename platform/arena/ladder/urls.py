from django.urls import path

from arena.ladder import embeds, views

urlpatterns = [
    path("leagues/<slug:slug>/", views.leaderboard_page, name="leaderboard"),
    path("leagues/<slug:slug>/crosstable/", views.crosstable_page, name="crosstable"),
    path("leagues/<slug:slug>/over-time/", views.race_page, name="race"),
    path("leagues/<slug:slug>/embed/", embeds.leaderboard, name="leaderboard-embed"),
    path("leagues/<slug:slug>/embed/code/", embeds.leaderboard_code, name="leaderboard-embed-code"),
    path("bots/<id:bot_id>/badge.svg", embeds.badge, name="bot-badge"),
    path("bots/<id:bot_id>/versus/", views.compare_page, name="compare"),
    path("bots/<id:bot_id>/versus/<id:other_id>/", views.versus_page, name="versus"),
    path("bots/<id:bot_id>/opponents/", views.opponents_page, name="opponents"),
]
