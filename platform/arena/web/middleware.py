import ipaddress
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

Handler = Callable[[HttpRequest], HttpResponse]

MOST_REQUEST_MIB = 128
TOO_LARGE = f"The request is larger than {MOST_REQUEST_MIB} MiB, far past the limit for an upload."
_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
_DOWNLOAD_POLICY = "default-src 'none'; sandbox"


def content_security_policy(handle: Handler) -> Handler:
    """Should users' text ever slip into a page as markup, it still can't run or call out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = handle(request)
        is_download = response.get("Content-Disposition", "").startswith("attachment")
        response.headers.setdefault("Content-Security-Policy", _DOWNLOAD_POLICY if is_download else _POLICY)
        return response

    return middleware


def refuse_huge_requests(handle: Handler) -> Handler:
    """Without reading them. A smaller excess is read and dropped, so that its sender gets a proper answer."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > MOST_REQUEST_MIB << 20:
            return JsonResponse({"detail": TOO_LARGE}, status=413)
        return handle(request)

    return middleware


def see_through_proxies(handle: Handler) -> Handler:
    """Each of our proxies appends its client's address. Whatever stands before those may be made up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        hops = request.headers.get("X-Forwarded-For", "").split(",")
        if 0 < settings.PROXIES <= len(hops) and (address := _address(hops[-settings.PROXIES].strip())):
            request.META["REMOTE_ADDR"] = address
        return handle(request)

    return middleware


def _address(hop: str) -> str | None:
    """Some proxies add the port, as in 192.0.2.1:5000 or [2001:db8::1]:5000."""
    for candidate in (hop, hop.strip("[]"), hop.rpartition(":")[0].strip("[]")):
        try:
            return str(ipaddress.ip_address(candidate))
        except ValueError:
            continue
    return None
