from django.urls import path

from arena.bots import views

urlpatterns = [
    path("bots/upload/", views.upload, name="upload"),
    path("bots/starters/<slug:language>/", views.starter, name="starter"),
    path("bots/<id:bot_id>/publish/", views.publish, name="publish"),
    path("bots/<id:bot_id>/versions/<id:number>/source/", views.source, name="source"),
    path("bots/<id:bot_id>/versions/<id:number>/activate/", views.activate, name="activate"),
]
