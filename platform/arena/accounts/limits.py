"""How often a thing may be tried. The counts are in the database, so that every process shares them.

allauth's own limiter refuses whoever waits a second for its lock, as a class that signs up at once would.
"""

import functools
import ipaddress
import math
from collections.abc import Callable, Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from arena.accounts.models import Attempts

View = Callable[..., HttpResponse]

TRIES_EACH = 3
"""For each person of a class that shares one address."""


@transaction.atomic
def seconds_to_wait(key: str, most: int, span: timedelta) -> int:
    """Counts one attempt. 0 if it is allowed."""
    now = timezone.now()
    attempts, _ = Attempts.objects.select_for_update().get_or_create(key=key, defaults={"until": now})
    if attempts.until <= now:
        attempts.count, attempts.until = 0, now + span
    if attempts.count >= most:
        return math.ceil((attempts.until - now).total_seconds())
    attempts.count += 1
    attempts.save()
    return 0


def take_back(keys: Iterable[str]) -> None:
    """Uncounts one attempt under each key."""
    for key in keys:
        Attempts.objects.filter(key=key, count__gt=0).update(count=F("count") - 1)


def too_many(request: HttpRequest, seconds: int) -> HttpResponse:
    response = render(request, "429.html", status=429)
    response["Retry-After"] = seconds
    return response


def limited_by_address(action: str, span: timedelta, view: View) -> View:
    @functools.wraps(view)
    def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method not in ("GET", "HEAD", "OPTIONS"):  # Django's form views take PUT as POST
            key = f"{action} {network_of(request)}"
            if seconds := seconds_to_wait(key, TRIES_EACH * settings.CLASS_SIZE, span):
                return too_many(request, seconds)
        return view(request, *args, **kwargs)

    return limited


def network_of(request: HttpRequest) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    address = ipaddress.ip_address(request.META["REMOTE_ADDR"])
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)
