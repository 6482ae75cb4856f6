from django.urls import path

from arena.roster import views
from arena.roster.preview import preview

urlpatterns = [
    path("leagues/<slug:slug>/roster/", views.roster, name="roster"),
    path("leagues/<slug:slug>/roster/preview/<slug:draft>/", preview, name="roster-preview"),
    path("leagues/<slug:slug>/roster/links.csv", views.links, name="roster-links"),
    path("leagues/<slug:slug>/roster/act/", views.act, name="roster-act"),
    path("leagues/<slug:slug>/roster/<id:row_id>/", views.change_row, name="roster-row"),
    path("enrol/<str:secret>/", views.enrol, name="enrol"),
]
