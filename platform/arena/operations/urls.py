from django.urls import path

from arena.operations import health, metrics, views

urlpatterns = [
    path("operations/", views.operations, name="operations"),
    path("matches/<id:match_id>/retry/", views.retry_match, name="retry"),
    path("healthz", health.health),
    path("readyz", health.readiness),
    path("metrics", metrics.metrics),
]
