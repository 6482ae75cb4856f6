from django.urls import path

from arena.workbench import views

urlpatterns = [
    path("kit/<str:file_name>", views.kit, name="kit"),
    path("leagues/<slug:slug>/workbench/", views.workbench, name="workbench"),
    path("leagues/<slug:slug>/workbench/quota/", views.change_quota, name="test-quota"),
    path("tests/<id:test_id>/", views.version_test, name="version-test"),
]
