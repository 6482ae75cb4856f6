from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods

from arena.accounts.authentication import viewer
from arena.bots.access import can_see_private_details
from arena.matches.files import games_without_rounds, record_head, record_of_game
from arena.matches.models import Match
from arena.matches.selectors import visible_matches
from arena.replays.models import Review
from arena.replays.reviews import answer_about_review
from arena.replays.showing import ShownGame, site_words
from arena.web.errors import unavailable_as_json
from tablic.records.replay import Replay
from tablic.viewer.cards import sprite
from tablic.viewer.script import match_index


def _finished_match(request: HttpRequest, match_id: int) -> Match:
    return get_object_or_404(visible_matches(viewer(request)), pk=match_id, status=Match.Status.FINISHED)


def _debug_command(request: HttpRequest, match: Match) -> str:
    """Gives the start of the command. The viewer adds the decision."""
    return f"tablic debug {match.pk} --site {request.scheme}://{request.get_host()}"


@ensure_csrf_cookie
def replay(request: HttpRequest, match_id: int) -> HttpResponse:
    match, user = _finished_match(request, match_id), viewer(request)
    data = match_index(Replay(record_head(match) | {"games": games_without_rounds(match)}))
    shows_private_details = any(
        can_see_private_details(user, each.version.bot) for each in match.participants.all()
    )
    for game in data["games"]:
        game["url"], game["review"], requests = (
            reverse(name, args=[match.pk, game["number"]]) for name in ("frames", "review", "requests")
        )
        game["requests"] = requests if shows_private_details else None
    queued = timezone.localtime(match.created_at)
    data |= {
        "words": site_words(),
        "published": f"{formats.date_format(queued, 'DATETIME_FORMAT')} {queued:%Z}",
        "record": {"name": f"match-{match.pk}.json", "url": reverse("api-match-record", args=[match.pk])},
        "debug": _debug_command(request, match) if shows_private_details else None,
        "accountPages": [reverse(settings.LOGIN_URL), reverse("account_signup")],
        "signIn": None if user else f"{reverse(settings.LOGIN_URL)}?next={request.path}",
    }
    is_public = user is None or visible_matches(None).filter(pk=match.pk).exists()
    context = {"match": match, "data": data, "sprite": sprite(), "is_public": is_public}
    return render(request, "replays/replay.html", context)


@never_cache
@unavailable_as_json
def frames(request: HttpRequest, match_id: int, number: int) -> JsonResponse:
    game = ShownGame(_finished_match(request, match_id), number, viewer(request))
    shown = {"frames": game.frames(), "notice": game.log_problem}
    return JsonResponse(shown, json_dumps_params={"separators": (",", ":")})


@never_cache
@unavailable_as_json
def requests(request: HttpRequest, match_id: int, number: int) -> JsonResponse:
    game = ShownGame(_finished_match(request, match_id), number, viewer(request))
    if not game.seats:
        raise PermissionDenied(_("Requests are shown to a bot's owner and the league's organisers."))
    return JsonResponse(game.requests())


@never_cache
@unavailable_as_json
@require_http_methods(["GET", "POST"])
def review(request: HttpRequest, match_id: int, number: int) -> JsonResponse:
    match, user = _finished_match(request, match_id), viewer(request)
    if request.method == "POST" and user:
        record_of_game(match, number - 1, user)  # only a game that can be read can be reviewed
    return answer_about_review(request, Review, match=match, game=number - 1)
