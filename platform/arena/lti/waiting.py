"""What waits between a launch's pages: the launch itself, and the answer for the platform's frame."""

import secrets
from typing import NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from arena.lti.protocol.launches import Launch
from arena.web.refusal import Unavailable

_COOKIE = "lti-launch"
_LAUNCH_SECONDS, _ANSWER_SECONDS = 1800, 600


class WaitingLaunch(NamedTuple):
    name: str
    launch: Launch
    secret: str
    """Also in a cookie, so that the launch's address is of no use in another browser."""
    has_signed_in: bool = False
    """It signs a person in only once, so that it can't undo their signing out."""

    def save(self) -> None:
        cache.set(f"lti-launch-{self.name}", self, _LAUNCH_SECONDS)

    def forget(self) -> None:
        cache.delete(f"lti-launch-{self.name}")


class FramesAnswer(NamedTuple):
    """A signed activity for the frame to post. Both are empty if the frame has nothing left to do."""

    return_url: str = ""
    token: str = ""


def go_on_in_this_browser(launch: Launch) -> HttpResponse:
    """Keeps a launch, and redirects to its page.

    The platform's request comes from another site, so it lacks the session's cookie. The next one has it.
    """
    waiting = WaitingLaunch(secrets.token_hex(12), launch, secrets.token_urlsafe(24))
    waiting.save()
    response = redirect("lti-arrival", waiting.name)
    response.set_cookie(
        _COOKIE,
        waiting.secret,
        _LAUNCH_SECONDS,
        path=response["Location"],
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def waiting_launch(request: HttpRequest, name: str) -> WaitingLaunch:
    waiting: WaitingLaunch | None = cache.get(f"lti-launch-{name[:40]}")
    if waiting is None or not constant_time_compare(waiting.secret, request.COOKIES.get(_COOKIE, "")):
        raise expired()
    return waiting


def expired() -> Unavailable:
    return Unavailable(_("This page has expired. Open the activity in your course again."))


def answer_frame(frame: str, answer: FramesAnswer) -> None:
    if frame:
        cache.set(f"lti-frame-{frame}", answer, _ANSWER_SECONDS)


def frames_answer(frame: str) -> FramesAnswer | None:
    answer: FramesAnswer | None = cache.get(f"lti-frame-{frame[:64]}")
    return answer
