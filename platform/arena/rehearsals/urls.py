from django.urls import path

from arena.rehearsals import views

urlpatterns = [
    path("leagues/<slug:slug>/rehearsal/", views.rehearsal_page, name="rehearsal"),
    path("rehearsals/view-as/", views.view_as, name="view-as"),
]
