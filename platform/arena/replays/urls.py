from django.urls import path

from arena.replays import embeds, views
from arena.replays.analyses.views import analysis_page

urlpatterns = [
    path("bots/<id:bot_id>/versions/<id:number>/analysis/", analysis_page, name="analysis"),
    path("matches/<id:match_id>/replay/", views.replay, name="replay"),
    path("matches/<id:match_id>/replay/embed/", embeds.replay, name="replay-embed"),
    path("matches/<id:match_id>/replay/embed/code/", embeds.replay_code, name="replay-embed-code"),
    path("matches/<id:match_id>/replay/embed/<id:number>/", embeds.frames, name="embedded-frames"),
    path("matches/<id:match_id>/replay/<id:number>/", views.frames, name="frames"),
    path("matches/<id:match_id>/replay/<id:number>/requests/", views.requests, name="requests"),
    path("matches/<id:match_id>/replay/<id:number>/review/", views.review, name="review"),
]
