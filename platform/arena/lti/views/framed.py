"""What a platform calls or shows in its own frame. None of it needs or shows a signed-in account.

A frame may have no cookies, so a launch goes on in a window of its own. A chosen activity must be posted from
the frame, which therefore asks the site until the window has left an answer.
"""

import logging
import secrets
from collections.abc import Callable
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from csp.decorators import csp_replace
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST

from arena.accounts.limits import network_of, seconds_to_wait, too_many
from arena.lti import platforms, waiting
from arena.lti.models import Platform, SigningKey
from arena.lti.people import plain
from arena.lti.protocol.http import PlatformError
from arena.lti.protocol.keys import public_keys
from arena.lti.protocol.launches import InvalidLaunch, check_launch, find_platform, send_to_platform
from arena.web.refusal import Refusal

logger = logging.getLogger(__name__)

_LOGIN_PARAMETERS = (
    "iss",
    "client_id",
    "login_hint",
    "lti_message_hint",
    "lti_deployment_id",
    "target_link_uri",
)
_LAUNCHES_EACH, _LAUNCHES_SPAN = 10, timedelta(minutes=5)


def framable(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Lets any site frame a view. A hosted platform's own address can't be told from its issuer."""
    anywhere = csp_replace({"frame-ancestors": ["*"], "form-action": ["*"]})
    return never_cache(xframe_options_exempt(anywhere(view)))


def _message(request: HttpRequest, heading: str, text: str, status: int, **context: Any) -> HttpResponse:
    return render(request, "lti/message.html", {"heading": heading, "text": text, **context}, status=status)


def _cannot_open(request: HttpRequest, text: str, cause: str = "", status: int = 400) -> HttpResponse:
    return _message(request, _("The activity can't be opened"), text, status, cause=cause)


@require_GET
def keys(request: HttpRequest) -> HttpResponse:
    if (key := SigningKey.objects.first()) is None:
        raise Http404
    return JsonResponse(public_keys(key))


@csrf_exempt
@framable
def login(request: HttpRequest) -> HttpResponse:
    """Begins a launch, or inside a frame offers a link that begins it in a new window."""
    if not Platform.objects.exists():
        raise Http404
    sent = request.POST or request.GET
    if not (find_platform(sent.get("iss"), sent.get("client_id")) and sent.get("login_hint")):
        return _cannot_open(
            request, _("This learning platform is not registered here. Tell the site's operator.")
        )
    frame = sent.get("frame", "")
    frame = frame if frame.isascii() and frame.isalnum() and len(frame) <= 64 else ""
    destination = request.headers.get("Sec-Fetch-Dest", "document" if frame else "iframe")
    if destination != "document":
        frame = secrets.token_hex(20)
        query = urlencode({name: sent[name] for name in _LOGIN_PARAMETERS if name in sent} | {"frame": frame})
        return render(
            request, "lti/open_window.html", {"link": f"{reverse('lti-login')}?{query}", "frame": frame}
        )
    allowed = _LAUNCHES_EACH * settings.CLASS_SIZE
    if seconds := seconds_to_wait(f"launch {network_of(request)}", allowed, _LAUNCHES_SPAN):
        return too_many(request, seconds)
    return send_to_platform(request, platforms.site_addresses(request).launch, frame)


@csrf_exempt
@require_POST
@framable
def launch(request: HttpRequest) -> HttpResponse:
    if not Platform.objects.exists():
        raise Http404
    again = _("Go back to your course, reload its page, and open the activity again.")
    if "error" in request.POST:
        return _cannot_open(
            request, again, plain(request.POST.get("error_description") or request.POST["error"], 200)
        )
    try:
        checked = check_launch(request)
    except PlatformError as error:
        logger.warning("Can't fetch a platform's keys: %s", error)
        return _cannot_open(request, f"{error} {again}", status=502)
    except InvalidLaunch as error:
        logger.warning("A launch was refused: %s", error)
        return _cannot_open(request, again, str(error))
    if not checked.deep_linking:
        waiting.answer_frame(checked.frame, waiting.FramesAnswer())
    return waiting.go_on_in_this_browser(checked)


@require_GET
@framable
def frame_answer(request: HttpRequest, frame: str) -> HttpResponse:
    """Answers 204 until the frame's window has finished."""
    answer = waiting.frames_answer(frame)
    return JsonResponse(answer._asdict()) if answer else HttpResponse(status=204)


@require_GET
@framable
def register(request: HttpRequest, secret: str) -> HttpResponse:
    """The one-time address that a platform's administrator pastes."""
    heading = _("The site is not registered")
    if not (configuration_url := request.GET.get("openid_configuration")) and platforms.is_unused(secret):
        return _message(
            request, heading, _("Paste this address into your learning platform, which opens it itself."), 200
        )
    try:
        token = request.GET.get("registration_token", "")
        platforms.register_by_address(
            secret, platforms.site_addresses(request), configuration_url or "", token
        )
    except Refusal as refusal:
        return _message(request, heading, str(refusal), 400)
    text = _("Switch it on in your learning platform, and lecturers can add it to their courses.")
    response = _message(request, _("The site is registered"), text, 200, is_registered=True)
    response["Cross-Origin-Opener-Policy"] = "unsafe-none"  # it must tell the window that opened it
    return response
