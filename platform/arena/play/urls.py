from django.urls import path

from arena.play import turns, views

urlpatterns = [
    path("play/", views.lobby, name="play"),
    path("play/<slug:key>/", views.game_page, name="table"),
    path("play/<slug:key>/state/", turns.state),
    path("play/<slug:key>/check/", turns.check),
    path("play/<slug:key>/decide/", turns.decide),
    path("play/<slug:key>/leave/", views.leave, name="leave-table"),
    path("play/<slug:key>/replay/", views.replay, name="table-replay"),
    path("play/<slug:key>/replay/frames/", views.replay_frames, name="table-frames"),
]
