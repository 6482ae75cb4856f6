from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

Handler = Callable[[HttpRequest], HttpResponse]

MOST_REQUEST_MIB = 128
_POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(handle: Handler) -> Handler:
    """Should users' text ever slip into a page as markup, it still can't run or call out."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = handle(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


def refuse_huge_requests(handle: Handler) -> Handler:
    """Without reading them. A smaller excess is read and dropped, so that its sender gets a proper answer."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.headers.get("Content-Length", "")
        if length.isdecimal() and float(length) > MOST_REQUEST_MIB << 20:
            detail = f"The request is larger than {MOST_REQUEST_MIB} MiB, far past the limit for an upload."
            return JsonResponse({"detail": detail}, status=413)
        return handle(request)

    return middleware
