"""A replay in a frame on another site. It shows what a visitor may see: no log, time or request."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import get_language

from arena.matches.files import games_without_rounds, record_head
from arena.matches.models import Match
from arena.matches.selectors import visible_matches
from arena.replays import views
from arena.replays.showing import site_words
from arena.web.embedding import embed_code_page, embeddable, embedded_page, for_every_reader
from tablic.records.replay import Replay
from tablic.viewer.cards import sprite
from tablic.viewer.script import match_index

frames = for_every_reader(views.frames)


def _public_match(match_id: int) -> Match:
    return get_object_or_404(visible_matches(None), pk=match_id, status=Match.Status.FINISHED)


@embeddable
def replay(request: HttpRequest, match_id: int) -> HttpResponse:
    match = _public_match(match_id)
    data = match_index(Replay(record_head(match) | {"games": games_without_rounds(match)}))
    for game in data["games"]:
        game["url"] = f"{reverse('embedded-frames', args=[match.pk, game['number']])}?lang={get_language()}"
    return embedded_page(
        request,
        "replays/embedded.html",
        title=match.title,
        path=reverse("replay", args=[match.pk]),
        data=data | {"words": site_words()},
        sprite=sprite(),
    )


def replay_code(request: HttpRequest, match_id: int) -> HttpResponse:
    match = _public_match(match_id)
    path, back = (reverse(name, args=[match.pk]) for name in ("replay-embed", "replay"))
    return embed_code_page(request, title=match.title, path=path, back=back, height=620)
