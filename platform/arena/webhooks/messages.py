"""Writes an event as a message in each format. Users' text stays text: it is no markup, and pings nobody."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.utils import formats, timezone, translation
from django.utils.translation import gettext as _

from arena.leagues.events import Event, Placing
from arena.translation.phrases import say
from arena.webhooks.models import Webhook

MAX_PLACES, MAX_CATEGORY_LINES = 6, 10
"""A chat's message shows no more. Shared places can make a podium long."""

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_FELT = 0x14543B

_DISCORD_TITLE_LENGTH, _DISCORD_DESCRIPTION_LENGTH = 256, 4096
_DISCORD_ESCAPES = {
    **{sign: f"\\{sign}" for sign in "\\*_~`|#<>[]"},
    "://": "\\://",  # or a bot's name could be a link
    "@": "@\u200b",
}
_SLACK_HEADER_LENGTH, _SLACK_TEXT_LENGTH = 150, 3000
_SLACK_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def message_body(webhook: Webhook, event: Event) -> str:
    with translation.override(webhook.language), timezone.override(event.zone):
        message = _WRITERS[webhook.format](event, webhook.site_url + event.path)
    return json.dumps(message, cls=DjangoJSONEncoder, ensure_ascii=False, separators=(",", ":"))


def _for_a_program(event: Event, url: str) -> dict[str, Any]:
    return {
        "type": event.kind.name,
        "timestamp": timezone.now(),
        "data": {
            "league": event.league.slug,
            "title": event.title,
            "text": say(event.text),
            "details": [say(each) for each in event.details],
            "url": url,
            "podium": [_placing_json(each) for each in event.podium if not each.category],
            "prizes": [
                _placing_json(each) | {"category": each.category} for each in event.podium if each.category
            ],
            **event.data,
        },
    }


def _placing_json(placing: Placing) -> dict[str, Any]:
    return {
        "rank": placing.rank,
        "name": placing.name,
        "owner": placing.owner or None,
        "bot": placing.bot,
        "score": placing.score,
    }


def _for_discord(event: Event, url: str) -> dict[str, Any]:
    text = _escaped(_text(event), _DISCORD_ESCAPES, _DISCORD_DESCRIPTION_LENGTH - len(url) - 3)
    embed = {
        "title": _escaped(event.title, _DISCORD_ESCAPES, _DISCORD_TITLE_LENGTH),
        "color": _FELT,
        "footer": {"text": _source(event).replace("@", _DISCORD_ESCAPES["@"])},  # it takes no markup
    }
    if "." in (urlsplit(url).hostname or ""):
        embed |= {"description": text, "url": url}
    else:  # Discord may refuse a message whose `url` has a host such as localhost
        embed |= {"description": f"{text}\n<{url}>"}
    return {"embeds": [embed], "allowed_mentions": {"parse": []}}


def _for_slack(event: Event, url: str) -> dict[str, Any]:
    def plain(text: str, max_length: int = _SLACK_TEXT_LENGTH) -> dict[str, Any]:
        return {"type": "plain_text", "text": _escaped(text, _SLACK_ESCAPES, max_length), "emoji": False}

    label = _("Open it on the site")
    link = {"type": "mrkdwn", "text": f"<{url}|{label}>", "verbatim": True}
    return {
        "text": plain(f"{event.title}: {say(event.text)}")["text"],  # for notifications
        "mrkdwn": False,
        "unfurl_links": False,
        "blocks": [
            {"type": "header", "text": plain(event.title, _SLACK_HEADER_LENGTH)},
            {"type": "section", "text": plain(_text(event))},
            {"type": "context", "elements": [link, plain(_source(event))]},
        ],
    }


_WRITERS: dict[str, Callable[[Event, str], dict[str, Any]]] = {
    Webhook.Format.JSON: _for_a_program,
    Webhook.Format.DISCORD: _for_discord,
    Webhook.Format.SLACK: _for_slack,
}


def _source(event: Event) -> str:
    is_about_the_league = event.title == event.league.name
    return settings.SITE_NAME if is_about_the_league else f"{event.league.name} · {settings.SITE_NAME}"


def _text(event: Event) -> str:
    paragraphs = [
        [say(event.text), *map(say, event.details)],
        _first([_line(each) for each in event.podium if not each.category], MAX_PLACES),
        _first([_line(each) for each in event.podium if each.category], MAX_CATEGORY_LINES),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _first(lines: list[str], count: int) -> list[str]:
    more = len(lines[count:])
    return [*lines[:count], _("and %(number)s more") % {"number": more}] if more else lines


def _line(placing: Placing) -> str:
    medal = None if placing.is_provisional else _MEDALS.get(placing.rank)
    start = f"🏅 {placing.category}:" if placing.category else medal or f"({placing.rank})"
    owner = f" ({placing.owner})" if placing.owner else ""
    score = "" if placing.score is None else f" · {formats.number_format(f'{placing.score:g}')}"
    return f"{start} {placing.name}{owner}{score}"


def _escaped(text: str, escapes: Mapping[str, str], max_length: int) -> str:
    """Escapes a text, and cuts it to a length without splitting an escape. An emoji may count as two."""
    kept: list[str] = []
    room = max_length - 1
    for sign in re.findall(r"://|.", text, re.DOTALL):
        written = escapes.get(sign, sign)
        if (room := room - len(written.encode("utf-16-le")) // 2) < 0:
            return "".join([*kept, "…"])
        kept.append(written)
    return "".join(kept)
