from django.urls import path

from arena.operations import views

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health),
]
