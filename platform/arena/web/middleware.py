from collections.abc import Callable

from corsheaders.middleware import CorsMiddleware
from csp.constants import NONE
from csp.middleware import CSPMiddleware, PolicyParts
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from python_ipware import IpWare

Handler = Callable[[HttpRequest], HttpResponse]

MAX_REQUEST_MIB = 128
TOO_LARGE = f"The request is larger than {MAX_REQUEST_MIB} MiB, far past the limit for an upload."


class ContentSecurityPolicy(CSPMiddleware):
    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        """Gives a download, which may be users' own markup, a policy that allows nothing."""
        if response.get("Content-Disposition", "").startswith("attachment") and not report_only:
            return PolicyParts({"default-src": [NONE], "sandbox": True})
        return super().get_policy_parts(request, response, report_only)


class PublicReads(CorsMiddleware):
    """Lets any site's scripts read the API. Browsers then send no token, and show no answer to a cookie."""

    def is_enabled(self, request: HttpRequest) -> bool:
        return request.method in settings.CORS_ALLOW_METHODS and super().is_enabled(request)


def refuse_huge_requests(handle: Handler) -> Handler:
    """Answers 413 to a huge request without reading it. Smaller ones are read, so browsers get the answer."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > MAX_REQUEST_MIB << 20:
            return JsonResponse({"detail": TOO_LARGE}, status=413)
        return handle(request)

    return middleware


def see_through_proxies(handle: Handler) -> Handler:
    """Sets the client's address to what our outermost proxy saw. Earlier addresses may be forged."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.PROXIES:
            reader = IpWare(precedence=("HTTP_X_FORWARDED_FOR",), proxy_count=settings.PROXIES - 1)
            request.META["REMOTE_ADDR"] = str(
                reader.get_client_ip(request.META)[0] or request.META["REMOTE_ADDR"]
            )
        return handle(request)

    return middleware
