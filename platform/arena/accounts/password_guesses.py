"""Rate-limits password guesses without locking the account's owner out.

Wrong passwords are counted by username and by client. A browser that has signed in to the account before has
a cookie to prove it, and gets a separate count that others can't use up (OWASP's "device cookies").
"""

import functools
import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.utils.crypto import salted_hmac

from arena.accounts.limits import View, limited_by_address, network_of, seconds_to_wait, take_back
from arena.accounts.models import User, folded

SPAN = timedelta(minutes=5)
MAX_GUESSES_PER_BROWSER = 10
MAX_GUESSES_PER_ADDRESS = 30
"""More than a browser's, since a class shares an address."""
MAX_GUESSES_PER_NAME = 100
"""Past this, each address gets only one guess more."""

_COOKIE, _COOKIE_AGE, _MAX_ACCOUNTS = "known_browser", timedelta(days=365), 20


def count_guess(request: HttpRequest, name: str) -> list[str] | None:
    """Counts a guess before it is checked. Returns the keys for `take_back`, or None if it is refused."""
    if browser := _known_browser(request, name):
        limits = {_key(name, "known", browser): MAX_GUESSES_PER_BROWSER}
    else:
        get_token(request)
        limits = {
            _key(name, "browser", request.META["CSRF_COOKIE"]): MAX_GUESSES_PER_BROWSER,
            _key(name, "address", network_of(request)): MAX_GUESSES_PER_ADDRESS,
        }
    counted: list[str] = []
    for key, maximum in limits.items():
        if seconds_to_wait(key, maximum, SPAN):
            take_back(counted)
            return None
        counted.append(key)
    if browser:
        return counted
    for key, maximum in ((_key(name), MAX_GUESSES_PER_NAME), (_key(name, "last", network_of(request)), 1)):
        if not seconds_to_wait(key, maximum, SPAN):
            return [*counted, key]
    take_back(counted)
    return None


def remember_browser(request: HttpRequest, response: HttpResponse, user: User) -> None:
    browser, *accounts = _cookie(request) or [secrets.token_hex(8)]
    accounts = list(dict.fromkeys([str(user.pk), *accounts]))[:_MAX_ACCOUNTS]
    response.set_signed_cookie(
        _COOKIE,
        "-".join([browser, *accounts]),
        max_age=_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def limited_for_strangers(sign_in: View) -> View:
    """Rate-limits sign-ins by IP address, except from a browser that has signed in to that account before."""
    limited = limited_by_address("sign-in", SPAN, sign_in)

    @functools.wraps(sign_in)
    def view(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        is_known = _known_browser(request, request.POST.get("login", "").strip())
        return (sign_in if is_known else limited)(request, *args, **kwargs)

    return view


def _known_browser(request: HttpRequest, name: str) -> str | None:
    if not (cookie := _cookie(request)):
        return None
    names = User.objects.filter(pk__in=cookie[1:]).values_list("username", flat=True)
    return cookie[0] if folded(name) in map(folded, names) else None


def _cookie(request: HttpRequest) -> list[str]:
    """Returns the browser's random id, followed by the ids of the accounts that it has signed in to."""
    value = request.get_signed_cookie(_COOKIE, "", max_age=_COOKIE_AGE)
    return value.split("-") if value else []


def _key(name: str, *sender: str) -> str:
    return "password " + salted_hmac("password guesses", ascii((folded(name), sender))).hexdigest()
