"""A person's own data, as one zip. It follows the models, so a new app's rows are in it by themselves."""

import json
import re
import tempfile
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from django.apps import apps
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from arena.accounts.models import User
from arena.bots.models import Bot, Version
from arena.bots.sources import safe_name
from arena.bots.store import load_program
from arena.ladder.models import PastRating
from arena.matches.files import log_of
from arena.matches.models import Match, Participant
from arena.matches.selectors import of_bot, visible_matches
from arena.tournaments.models import Entry

_WITHHELD = re.compile("seed|secret|invitation|digest|password|lease|_path$|^host$|^last_failure$")
_SAFE_JSON = {"socialaccount.SocialAccount.extra_data", "tournaments.Notice.text"}
"""Other JSON may hold what its owner can't see, such as an opponent's cards."""


def links_to_accounts() -> Iterator["models.ForeignKey[Any, Any]"]:
    for model in apps.get_models(include_auto_created=True):
        for field in model._meta.concrete_fields:
            if isinstance(field, models.ForeignKey) and field.related_model is User:
                yield field


def export(user: User) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in _contents(user):
            archive.writestr(name, content)
    file.seek(0)
    return file


def _contents(user: User) -> Iterator[tuple[str, str | bytes]]:
    yield "account.json", _json(_rows(User.objects.filter(pk=user.pk))[0])
    for link in links_to_accounts():
        if rows := _rows(link.model._base_manager.filter(**{link.name: user})):
            yield f"tables/{link.model._meta.label_lower}.{link.name}.json", _json(rows)
    for bot in Bot.objects.owned_by(user).select_related("league"):
        for name, content in _of_bot(bot, user):
            yield f"bots/{bot.pk}-{safe_name(bot.name)}/{name}", content


def _of_bot(bot: Bot, user: User) -> Iterator[tuple[str, str | bytes]]:
    yield "versions.json", _json(_rows(Version.objects.filter(bot=bot)))
    for version in bot.versions.select_related("source"):
        for path, content in load_program(version.source).files.items():
            yield f"v{version.number}/{path}", content
    if bot.league.shows_ratings_to(user):
        yield "ratings.json", _json(_rows(PastRating.objects.filter(bot=bot)))
    yield "tournaments.json", _json(_rows(Entry.objects.filter(bot=bot)))
    shown = of_bot(visible_matches(user), bot.pk).filter(status=Match.Status.FINISHED)
    seats = Participant.objects.filter(bot=bot, match__in=shown.values("pk")).order_by("pk")
    yield "results.json", _json(_rows(seats))
    for seat in seats.exclude(log_path=""):
        yield f"logs/match-{seat.match_id}-{seat.position}.txt", log_of(seat)


def _rows(rows: models.QuerySet[Any]) -> list[dict[str, Any]]:
    names = [
        field.attname
        for field in rows.model._meta.concrete_fields
        if str(field) in _SAFE_JSON
        or not (_WITHHELD.search(field.name) or isinstance(field, models.JSONField | models.BinaryField))
    ]
    return list(rows.values(*names))


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
