"""Makes every form harmless to send twice.

Django masks the CSRF token anew for each page that it renders, so the token and the fields together name one
sending of one form. A view that acts answers with a redirect, and a repeat is given that redirect.
"""

import hashlib
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.messages.storage.base import Message
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import resolve_url
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext

from arena.web.middleware import Handler
from arena.web.models import SentForm

REMEMBERED = timedelta(hours=1)
_DOUBLE_CLICK = timedelta(seconds=10)
_MAX_REQUEST_TIME = timedelta(seconds=45)
_CLAIM = "arena.sent_form"


class ActOnce:
    """Answers a repeated form as it answered the first. It must come before the session's middleware."""

    def __init__(self, handle: Handler) -> None:
        self.handle = handle

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.handle(request)
        if _CLAIM in request.META:
            key, older_messages = request.META[_CLAIM]
            claim = SentForm.objects.filter(key=key)
            if _has_acted(response, list(messages.get_messages(request))[older_messages:]):
                cookies = [cookie.OutputString() for cookie in response.cookies.values()]
                claim.update(location=response["Location"], cookies=cookies, at=timezone.now())
            else:
                claim.delete()
        return response

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *args: Any) -> HttpResponse | None:
        if request.method != "POST" or getattr(view, "csrf_exempt", False):
            return None
        if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH:
            return None  # a script, which sends the cookie's token with every request
        key, sender = _key(request), _hash(request.headers.get("Cookie", ""))
        while True:
            first, is_first = SentForm.objects.get_or_create(key=key, defaults={"sender": sender})
            if is_first:
                request.META[_CLAIM] = key, len(messages.get_messages(request))
                return None
            age = abs(timezone.now() - first.at)
            if age > (REMEMBERED if first.location else _MAX_REQUEST_TIME):
                SentForm.objects.filter(key=key, at=first.at).delete()
            elif first.location:
                return _answer_again(request, first, same_sender=sender == first.sender, age=age)
            else:
                time.sleep(0.05)


def forget_old_forms() -> None:
    SentForm.objects.filter(at__lt=timezone.now() - REMEMBERED).delete()


def _has_acted(response: HttpResponse, new_messages: list[Message]) -> bool:
    """Says whether the form took effect. One that was refused may be sent again."""
    if response.status_code not in (302, 303):
        return False
    asks_to_sign_in = response["Location"].startswith(f"{resolve_url(settings.LOGIN_URL)}?next=")
    return not asks_to_sign_in and all(each.level != messages.ERROR for each in new_messages)


def _answer_again(
    request: HttpRequest, first: SentForm, *, same_sender: bool, age: timedelta
) -> HttpResponse:
    response = HttpResponseRedirect(first.location)
    if age > _DOUBLE_CLICK:
        messages.info(request, gettext("You had sent this form already, so nothing was done again."))
    elif same_sender:  # the browser has dropped the first answer, with its sign-in and its message
        for cookie in first.cookies:
            response.cookies.load(cookie)
    return response


def _key(request: HttpRequest) -> str:
    files = []
    for name, sent in request.FILES.lists():
        for file in sent:
            files.append((name, file.name, hashlib.sha256(file.read()).hexdigest()))
            file.seek(0)
    return _hash(ascii((request.get_full_path(), sorted(request.POST.lists()), files)))


def _hash(text: str) -> str:
    return salted_hmac(_CLAIM, text, algorithm="sha256").hexdigest()
