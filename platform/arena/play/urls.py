from django.urls import path

from arena.play import table_views, turns, views

urlpatterns = [
    path("play/", views.lobby, name="play"),
    path("play/join/<str:secret>/", views.invitation, name="table-invitation"),
    path("play/<slug:key>/", table_views.game_page, name="table"),
    path("play/<slug:key>/state/", turns.state),
    path("play/<slug:key>/check/", turns.check),
    path("play/<slug:key>/decide/", turns.decide),
    path("play/<slug:key>/act/", table_views.press, name="table-act"),
    path("play/<slug:key>/leave/", table_views.leave, name="leave-table"),
    path("play/<slug:key>/replay/", table_views.replay, name="table-replay"),
    path("play/<slug:key>/replay/frames/", table_views.replay_frames, name="table-frames"),
    path("play/<slug:key>/replay/record/", table_views.record, name="table-record"),
    path("play/<slug:key>/replay/review/", table_views.review, name="table-review"),
]
