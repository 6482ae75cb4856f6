from django.urls import path

from arena.pages.views import bots, home, people, pictures

urlpatterns = [
    path("logo/", pictures.site_logo, name="site-logo"),
    path("picture.png", pictures.site_picture, name="site-picture"),
    path("leagues/<slug:slug>/picture.png", pictures.league_picture, name="league-picture"),
    path(
        "tournaments/<id:tournament_id>/picture.png", pictures.tournament_picture, name="tournament-picture"
    ),
    path("bots/<id:bot_id>/picture.png", pictures.bot_picture, name="bot-picture"),
    path("matches/<id:match_id>/picture.png", pictures.match_picture, name="match-picture"),
    path("people/<str:username>/", people.person_page, name="person"),
    path("", home.home, name="home"),
    path("bots/", bots.my_bots, name="my-bots"),
    path("bots/<id:bot_id>/", bots.bot_page, name="bot"),
]
