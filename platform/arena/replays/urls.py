from django.urls import path

from arena.replays import views

urlpatterns = [
    path("matches/<id:match_id>/replay/", views.replay, name="replay"),
    path("matches/<id:match_id>/replay/<id:number>/", views.frames, name="frames"),
    path("matches/<id:match_id>/replay/<id:number>/requests/", views.requests, name="requests"),
    path("matches/<id:match_id>/replay/<id:number>/review/", views.review, name="review"),
]
