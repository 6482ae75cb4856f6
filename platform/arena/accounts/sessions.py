"""Rejects requests from a page that another account loaded, and ends expired single sign-ons.

Tabs share their cookies, so a page can outlive its sign-in. Its forms hold a CSRF token, which every sign-in
and sign-out replaces. Its scripts name its account in a header, which `web/account.js` adds to each request.
"""

from typing import Any

from django.conf import settings
from django.contrib.auth import logout
from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import rotate_token
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import Attempts, User
from arena.web.middleware import Handler


def keep_pages_to_their_account(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        named = request.headers.get("Page-Account")
        if named is not None and named != str(request.user.pk or "visitor"):
            detail = gettext("You have signed in or out since this page was loaded. Reload it to go on.")
            headers = {"Page-Account": "changed", "Cache-Control": "no-store"}
            return JsonResponse({"detail": detail}, status=403, headers=headers)
        return handle(request)

    return middleware


def end_lapsed_sign_ins(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.SIGN_UP == "sso" and isinstance(request.user, User) and request.user.has_lapsed:
            logout(request)
        return handle(request)

    return middleware


def expire_open_forms(request: HttpRequest, **details: Any) -> None:
    """Rotates the CSRF token at sign-out, so that open forms stop working. Django does so only at sign-in."""
    rotate_token(request)


def forget_expired_sign_ins() -> None:
    """Deletes the sessions and the counts of attempts that have expired."""
    Attempts.objects.filter(until__lt=timezone.now()).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
