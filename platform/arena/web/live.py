"""Live pages: htmx asks for their `#live` part every few seconds, and is told when nothing has changed."""

import hashlib
from collections.abc import Callable
from typing import TypeVar

from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers
from django.utils.crypto import salted_hmac

from arena.web.middleware import Handler

Part = TypeVar("Part")


def is_poll(request: HttpRequest) -> bool:
    """Says whether only the live part of the answer will be used, so that the frame can be left out."""
    return request.headers.get("HX-Target") == "live"


def vary_on_polls(handle: Handler) -> Handler:
    """Keeps a browser from showing a poll's answer, which has no frame, when its user goes back."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = handle(request)
        patch_vary_headers(response, ["HX-Target"])
        return response

    return middleware


def stamp_of(request: HttpRequest, *state: object) -> str:
    """Hashes a state with a key, together with the page and its reader."""
    reader = (request.user.pk, translation.get_language(), timezone.get_current_timezone_name())
    return salted_hmac("live", repr((request.get_full_path(), reader, state))).hexdigest()[:20]


def unchanged(request: HttpRequest, *state: object) -> HttpResponse | None:
    """Returns an empty answer if the asking page was drawn in this same state, and else None.

    `state` is whatever the live part follows, such as a revision. Call this after the check of access, and
    before reading what the page shows. The page gets only a keyed hash of it.
    """
    stamp = stamp_of(request, *state)
    request.live_stamp = stamp  # type: ignore[attr-defined]
    if request.headers.get("Live-Stamp") == stamp:
        return HttpResponse(status=204, headers={"Cache-Control": "no-store"})
    return None


def drawn_once(request: HttpRequest, state: object, draw: Callable[[], Part]) -> Part:
    """Shares among polls a part that is alike for all who may see it. A whole page is always drawn afresh."""
    address = f"{translation.get_language()} {timezone.get_current_timezone_name()} {request.get_full_path()}"
    key, cache = hashlib.sha256(address.encode()).hexdigest(), caches["parts"]
    kept: tuple[object, Part] | None = cache.get(key) if is_poll(request) else None
    if kept is None or kept[0] != state:
        kept = (state, draw())
        cache.set(key, kept)
    return kept[1]
