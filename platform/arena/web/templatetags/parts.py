"""The shared parts that need Python. docs/contributors/pages.md lists them."""

import time
from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from arena.web import live
from arena.web.addresses import site_address
from arena.web.emblems import emblem_svg
from arena.web.markup import markdown_html
from arena.web.panels import draw_panels

register = template.Library()
register.simple_tag(draw_panels, takes_context=True, name="panels")
register.filter("markdown", markdown_html)

_MEDALS = {1: "first", 2: "second", 3: "third"}
_PICTURE_SECONDS = 3600


@register.simple_tag
def site_name() -> str:
    return settings.SITE_NAME


@register.simple_tag
def site_logo() -> str:
    return reverse("site-logo")


@register.simple_tag
def emblem(number: int) -> SafeString:
    return emblem_svg(number)


@register.simple_tag
def place(rank: int | None, is_provisional: bool = False) -> SafeString:
    """Writes a rank. The first three get a medal, unless their rating is provisional."""
    medal = "" if is_provisional else _MEDALS.get(rank or 0, "")
    return format_html('<span class="medal {}">{}</span>', medal, rank)


@register.inclusion_tag("web/share.html", takes_context=True)
def share(
    context: template.Context, title: str, about: str, picture: str, *arguments: object, changes: bool = False
) -> dict[str, str]:
    """Describes the page to whatever shows a link to it. `picture` and `arguments` name a route.

    A picture that `changes` gets a new URL now and then, since chats keep a picture by its URL.
    """
    request = context["request"]
    site, query = site_address(request), f"?at={int(time.time() // _PICTURE_SECONDS)}" if changes else ""
    return {
        "site": settings.SITE_NAME,
        "title": title,
        "about": about,
        "url": site + request.path,
        "picture": site + reverse(picture, args=arguments) + query,
    }


@register.filter
def way_back(request: HttpRequest | str) -> str:
    """Returns the query that brings a sign-in back to this page, or on an account page, to where it leads."""
    if not isinstance(request, HttpRequest):
        return ""
    if request.path.startswith(reverse("account")):
        page = request.GET.get("next", "")
    else:
        page = request.get_full_path() if request.method == "GET" else ""
    return page and f"?{urlencode({'next': page}, safe='/')}"


@register.filter
def is_poll(request: HttpRequest | str) -> bool:
    """Says whether the request is a poll. The page of a server error has no request, and passes a string."""
    return isinstance(request, HttpRequest) and live.is_poll(request)
