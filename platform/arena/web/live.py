"""How a page stays up to date: htmx asks for its `#live` part every few seconds.

The part carries a stamp, which stands for the state that it was drawn in, and each poll sends it back. A view
answers in one of three ways, the cheapest that will do: with nothing, with a shared part, or with the page.
"""

import hashlib
import re
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from django.core.cache import caches
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers
from django.utils.crypto import salted_hmac
from django.utils.safestring import SafeString

from arena.web.middleware import Handler

Drawing = TypeVar("Drawing")

HOLD_ANSWER = "arena.hold_answer"
"""The key under which our web server puts its function for `hold_answer` in a request's environment."""
_CACHE_SECONDS = 10
"""Short, since a drawing may also show what its state leaves out, such as the time that is left."""
_STAMP = re.compile(r"([0-9]{1,12})\.(\w+)\.(\w+)")
_ROW = re.compile(r'<tr id="row-([0-9]+)">')  # users' text is escaped, so it can't imitate this


class SharedPart(NamedTuple):
    """A piece of a live page that is the same for all its readers, except for which rows are their own."""

    state: object
    draw: Callable[[], str]
    rows_by_user: Callable[[list[int]], Mapping[int, Sequence[int]]]
    """Is given each N of the part's `<tr id="row-N">`, and lists them under their owners' ids."""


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
    """Returns a keyed hash of a state and of the reader, so that a page learns nothing from its stamp."""
    return salted_hmac("live", repr((request.user.pk, _locale(), state))).hexdigest()[:20]


def unchanged(request: HttpRequest, *state: object) -> HttpResponse | None:
    """Returns an empty answer if the asking page was drawn in this same state, and else None.

    `state` is whatever the live part follows, such as a revision. Call this after the check of access, and
    before reading what the page shows.
    """
    stamp = stamp_of(request, *state)
    request.live_stamp = stamp  # type: ignore[attr-defined]
    return _no_change() if request.headers.get("Live-Stamp") == stamp else None


def live_page(
    request: HttpRequest,
    state: object,
    shared: SharedPart | None,
    draw_page: Callable[[SafeString], HttpResponse],
    *,
    max_age: float = float("inf"),
) -> HttpResponse:
    """Answers for a page that many keep open. While only its shared part changes, a poll gets that alone.

    `state` is what the rest of the page follows. The rest is also drawn again after `max_age` seconds.
    """
    page_stamp, part_stamp = stamp_of(request, state), stamp_of(request, shared and shared.state)
    sent, now = _STAMP.fullmatch(request.headers.get("Live-Stamp", "")), int(time.time())
    if sent and sent[2] == page_stamp and now - int(sent[1]) < max_age:
        if shared is None or sent[3] == part_stamp:
            return _no_change()
        part = _for_reader(request, shared, f"{sent[1]}.{page_stamp}.{part_stamp}")
        return HttpResponse(part, headers={"HX-Retarget": "#shared", "HX-Reselect": "#shared"})
    stamp = f"{now}.{page_stamp}.{part_stamp}"
    request.live_stamp = stamp  # type: ignore[attr-defined]
    return draw_page(_for_reader(request, shared, stamp) if shared else SafeString())


def hold_answer(request: HttpRequest, seconds: float) -> Callable[[], None] | None:
    """Has the web server hold back this request's answer, for a page that must learn of a change at once.

    The wait takes no thread. Returns the function that ends it early, or None if this server can't hold.
    """
    hold = request.META.get(HOLD_ANSWER)
    return hold(seconds) if hold else None


def drawn_once(state: object, draw: Callable[[], Drawing], *, afresh: bool = False) -> Drawing:
    """Caches a drawing for all readers of one language and time zone. `state` must say what it is of."""
    key = hashlib.sha256(repr((_locale(), state)).encode()).hexdigest()
    drawing: Drawing | None = None if afresh else caches["parts"].get(key)
    if drawing is None:
        caches["parts"].set(key, drawing := draw(), _CACHE_SECONDS)
    return drawing


def _for_reader(request: HttpRequest, shared: SharedPart, stamp: str) -> SafeString:
    """Returns the shared part with its stamp, and with the reader's own rows marked."""
    state, afresh = (request.get_full_path(), shared.state), not is_poll(request)
    html = drawn_once(state, shared.draw, afresh=afresh)
    if request.user.pk:
        owners = drawn_once(
            (state, "owners"), lambda: shared.rows_by_user(list(map(int, _ROW.findall(html)))), afresh=afresh
        )
        for number in owners.get(request.user.pk, ()):
            html = html.replace(f'<tr id="row-{number}">', f'<tr id="row-{number}" class="own">', 1)
    return render_to_string("web/shared_part.html", {"stamp": stamp, "part": SafeString(html)})


def _locale() -> tuple[str | None, str]:
    return translation.get_language(), timezone.get_current_timezone_name()


def _no_change() -> HttpResponse:
    return HttpResponse(status=204, headers={"Cache-Control": "no-store"})
