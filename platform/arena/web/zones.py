"""Times are shown in the reader's own zone, which their browser leaves in a cookie."""

import functools
from urllib.parse import unquote
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from arena.web.middleware import Handler


@functools.cache
def zone_names() -> frozenset[str]:
    return frozenset(available_timezones() - {"localtime", "Factory"})


def use_the_readers_zone(handle: Handler) -> Handler:
    """The API's times stay in UTC."""

    def middleware(request: HttpRequest) -> HttpResponse:
        name = "" if request.path.startswith("/api/") else unquote(request.COOKIES.get("zone", ""))
        with timezone.override(ZoneInfo(name) if name and name in zone_names() else None):
            return handle(request)

    return middleware
