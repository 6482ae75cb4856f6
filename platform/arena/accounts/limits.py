"""Rate limits.

The counts are in the database, so that all processes share them. allauth's own limiter is not used: it
refuses any request that waits a second for its lock, which happens when a class signs up at once.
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
"""Attempts allowed for each person in a class that shares one IP address."""


@transaction.atomic
def seconds_to_wait(key: str, max_attempts: int, span: timedelta) -> int:
    """Counts an attempt and returns 0, or returns the seconds to wait if the limit has been reached."""
    now = timezone.now()
    attempts, _ = Attempts.objects.select_for_update().get_or_create(key=key, defaults={"until": now})
    if attempts.until <= now:
        attempts.count, attempts.until = 0, now + span
    if attempts.count >= max_attempts:
        return math.ceil((attempts.until - now).total_seconds())
    attempts.count += 1
    attempts.save()
    return 0


def take_back(keys: Iterable[str]) -> None:
    """Removes one counted attempt from each key."""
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
    """Returns the client's IPv4 address or IPv6 /64 network, since one subscriber has a whole /64."""
    address = ipaddress.ip_address(request.META["REMOTE_ADDR"])
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)
