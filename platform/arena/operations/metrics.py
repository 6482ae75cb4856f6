"""Prometheus metrics. Those of the queue come from the database, so any web server gives the whole site's."""

import os
import secrets
import time
from collections.abc import Iterator

from django.conf import settings
from django.db.models import Count, Min, Q, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from arena.accounts.authentication import viewer
from arena.accounts.services import token_owner
from arena.jobs.hosts import answering_hosts
from arena.jobs.life_cycle import all_jobs
from arena.jobs.models import Job
from arena.matches.models import Match, Participant
from arena.web.middleware import Handler

_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_REQUESTS = Histogram(
    "arena_request_seconds",
    "The time taken to answer a request.",
    ["route", "method", "status"],
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=None,
)


def time_requests(handle: Handler) -> Handler:
    """Middleware that records each request's duration.

    The label is the route's pattern, not the path, so that secrets in paths stay hidden and the number of
    series is bounded.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = handle(request)
        route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
        method = request.method if request.method in _METHODS else "other"
        _REQUESTS.labels(route, method, response.status_code).observe(time.perf_counter() - began)
        return response

    return middleware


@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    if not _may_read(request):
        detail = gettext("Metrics need the site's metrics token, or a site organiser's account.")
        return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(_Site())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(_REQUESTS)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def _may_read(request: HttpRequest) -> bool:
    token = request.headers.get("Authorization", "").partition(" ")[2]
    if settings.METRICS_TOKEN and secrets.compare_digest(token.encode(), settings.METRICS_TOKEN.encode()):
        return True
    user = token_owner(token) if token else viewer(request)
    return user is not None and user.is_organiser


class _Site(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from _queues()
        matches = CounterMetricFamily("arena_matches", "Matches finished.", labels=["kind"])
        finished = Match.objects.filter(status=Job.Status.FINISHED).order_by().values_list("kind")
        counts = dict(finished.annotate(Count("pk")))
        for kind in Match.Kind.values:
            matches.add_metric([kind], counts.get(kind, 0))
        yield matches
        faults = Participant.objects.aggregate(games=Sum("faults", default=0))["games"]
        yield CounterMetricFamily("arena_bot_faults", "Games that a bot lost by a fault.", faults)
        slots = list(answering_hosts().values_list("slots", flat=True))
        yield GaugeMetricFamily("arena_workers", "Workers heard from in the last minute.", len(slots))
        yield GaugeMetricFamily("arena_worker_slots", "Matches that they play at a time.", sum(slots))


def _queues() -> Iterator[Metric]:
    families = {
        name: GaugeMetricFamily(f"arena_{name}", meaning, labels=["work"])
        for name, meaning in {
            "queue_depth": "Jobs that wait.",
            "queue_age_seconds": "How long the oldest has waited.",
            "jobs_running": "Jobs that a worker holds.",
            "jobs_set_aside": "Jobs that kept failing.",
            "spoiled_attempts": "Attempts at jobs that failed on the server.",
        }.items()
    }
    now, queued = timezone.now(), Q(status=Job.Status.QUEUED)
    for jobs in all_jobs():
        found = jobs.aggregate(
            queue_depth=Count("pk", filter=queued),
            oldest=Min("created_at", filter=queued),
            jobs_running=Count("pk", filter=Q(status=Job.Status.RUNNING)),
            jobs_set_aside=Count("pk", filter=Q(status=Job.Status.FAILED)),
            spoiled_attempts=Sum("failures", default=0),
        )
        found["queue_age_seconds"] = (now - (found["oldest"] or now)).total_seconds()
        for name, family in families.items():
            family.add_metric([str(jobs.model._meta.model_name)], found[name])
    yield from families.values()
