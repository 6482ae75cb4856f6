"""The error pages that name their cause."""

import functools
from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views import defaults

from arena.web.refusal import Unavailable


def text_too_long() -> str:
    return _("A form takes at most %(most)s KiB of text. If it is a bot's source, send a file instead.") % {
        "most": (settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0) // 1024
    }


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        return _explained(request, _("That is too much text"), text_too_long(), 400)
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, Unavailable):
        return _explained(request, _("This is not available"), str(exception), 404)
    return defaults.page_not_found(request, exception)


def _explained(request: HttpRequest, heading: str, cause: str, status: int) -> HttpResponse:
    return render(request, "web/explained.html", {"heading": heading, "cause": cause}, status=status)


def unavailable_as_json(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Decorates a view that a script calls, so that the script can show the cause."""

    @functools.wraps(view)
    def decorated(request: HttpRequest, **arguments: object) -> HttpResponse:
        try:
            return view(request, **arguments)
        except Unavailable as cause:
            return JsonResponse({"detail": str(cause)}, status=404)

    return decorated
