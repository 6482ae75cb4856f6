import logging

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext

from arena.storage.outages import is_outage

logger = logging.getLogger(__name__)


class OutageAs503(MiddlewareMixin):
    """Answers 503 during an outage, so that clients know to retry. The page needs no database."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not is_outage(error):
            return None
        logger.error("A request met an outage: %s", error)
        detail = gettext("The site can't reach its data just now. Try again in a minute.")
        headers = {"Retry-After": "10"}
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": detail}, status=503, headers=headers)
        page = render_to_string("operations/outage.html", {"detail": detail})
        return HttpResponse(page, status=503, headers=headers)
