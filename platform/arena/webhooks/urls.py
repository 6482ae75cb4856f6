from django.urls import path

from arena.webhooks import views

urlpatterns = [
    path("leagues/<slug:slug>/webhooks/", views.webhooks_page, name="webhooks"),
    path("leagues/<slug:slug>/webhooks/<id:webhook_id>/", views.webhook_page, name="webhook"),
    path("leagues/<slug:slug>/webhooks/<id:webhook_id>/act/", views.press, name="webhook-act"),
]
