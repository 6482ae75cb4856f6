from datetime import timedelta

from django.utils import timezone

from arena.jobs.models import Host
from tests.arena.access import ANY_ORGANISER, ANYONE, SIGNED_IN, SITE

TABLE = [
    ("GET /metrics", SITE, ANY_ORGANISER),
    ("GET /readyz", SITE, ANYONE),
    ("GET /accounts/delete/", SITE, SIGNED_IN),
    ("POST /accounts/export/", SITE, SIGNED_IN),
    ("GET /accounts/export/packed/", SITE, SIGNED_IN),
    ("GET /accounts/export/packed/download/", SITE, SIGNED_IN),
    *((f"GET /accounts/password/reset/key/{key}/", SITE, ANYONE) for key in ("1-guess", "done")),
    # These exist only on a site that sends mail: see test_mail.py.
    *(
        (f"GET /accounts/{path}/", SITE, set())
        for path in (
            "email",
            "confirm-email/guess",
            "password/reset",
            "password/reset/done",
        )
    ),
]


def add_to_scene(stage):
    stage.monkeypatch.setattr("arena.jobs.models.MAX_SILENCE", timedelta(hours=1))  # the crawl is long
    Host.objects.update(ticked_at=timezone.now())
