from django.urls import path

from arena.pages.views import bots, home

urlpatterns = [
    path("logo/", home.site_logo, name="site-logo"),
    path("", home.home, name="home"),
    path("bots/", bots.my_bots, name="my-bots"),
    path("bots/<id:bot_id>/", bots.bot_page, name="bot"),
]
