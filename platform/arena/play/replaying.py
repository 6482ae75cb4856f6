"""A game as frames for the browser, as a record, and in the replay viewer. All of these show every hand."""

from collections.abc import Callable, Sequence
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.bots.access import can_see_private_details
from arena.play.models import HumanGame, from_lines
from arena.replays.showing import site_words
from arena.translation.coded_messages import translated
from arena.web.hooks import Hook
from tablic.game import Game, places_after_fault, places_by_score
from tablic.records.write import single_game_record
from tablic.shuffle import seed_hash
from tablic.viewer.cards import sprite
from tablic.viewer.frames import Frame, deal_frame, end_frame, frames_after

SCORES_IN_EVENT: Hook[Callable[[HumanGame], list[int] | None]] = Hook()
"""Returns each side's points as the game's event counts them, or None if the event is not this app's."""


def frames_from(
    human_game: HumanGame, user: User | None, start: int, *, with_deal: bool
) -> tuple[Game, list[Frame]]:
    """Returns the game, and its frames from `start` on."""
    decisions = from_lines(human_game.decisions)
    game = human_game.game_after(decisions[:start])
    frames = [deal_frame(game)] if with_deal else []
    for decision in decisions[start:]:
        frames += frames_after(game, decision)
    if fault := human_game.fault:
        has_details = _shows_faults_details(human_game, user)
        message = translated(fault.get("explained_message"), fault["explained"]) if has_details else ""
        shown = fault | {"message": message, "kind": "left" if fault.get("left") else fault["kind"]}
        frames.append(end_frame(game, places_after_fault(game.seating, fault["seat"]), shown))
        if scores := _events_scores_after_fault(human_game):
            frames[-1] |= {"scores": scores, "points": [0] * len(scores), "places": places_by_score(scores)}
    return game, frames


def _events_scores_after_fault(human_game: HumanGame) -> list[int] | None:
    """Returns the points that an event gives for a game that a fault has ended. They decide it there."""
    if not (human_game.fault and human_game.is_in_event):
        return None
    return next(filter(None, (scores_of(human_game) for scores_of in SCORES_IN_EVENT)), None)


def record_of(human_game: HumanGame, user: User | None) -> dict[str, Any]:
    game, fault = human_game.game(), human_game.fault
    if fault:
        is_told = fault.get("left") or _shows_faults_details(human_game, user)
        fault = {"seat": fault["seat"], "kind": fault["kind"], "message": fault["message"] if is_told else ""}
    sides = game.seating.sides
    names = [" & ".join(seat.name for seat in human_game.seated[side::sides]) for side in range(sides)]
    return single_game_record(game, names, fault)


def _shows_faults_details(human_game: HumanGame, user: User | None) -> bool:
    version = human_game.bots.get(human_game.fault["seat"]) if human_game.fault else None
    return bool(version and not human_game.is_sealed and can_see_private_details(user, version.bot))


def players(human_game: HumanGame, near: int) -> dict[str, Any]:
    """Names the seats for the card table. The near seat's side has the first colour."""
    sides = human_game.seating.sides
    return {
        "names": [seat.name for seat in human_game.seated],
        "colours": [(side - near) % sides for side in range(sides)],
    }


def viewer_context(request: HttpRequest, games: Sequence[HumanGame], near: int) -> dict[str, Any]:
    """Returns what `replays/viewer.html` needs to show these games, which have the same cards."""
    first, user = games[0], viewer(request)
    shown = [
        players(each, near)
        | {"number": number, "deal": each.deal, "near": near}
        | {"scores": _events_scores_after_fault(each) or each.game().scores}
        | {
            "url": reverse("table-frames", args=[each.key]),
            "review": reverse("table-review", args=[each.key]),
        }
        for number, each in enumerate(games, 1)
    ]
    data = {
        "target": first.target,
        "seed": first.seed,
        "hash": seed_hash(first.seed),
        "games": shown,
        "words": site_words(),
        "record": {"name": f"table-{first.pk}.json", "url": reverse("table-record", args=[first.key])},
        "signIn": None if user else f"{reverse(settings.LOGIN_URL)}?next={request.path}",
    }
    return {"data": data, "sprite": sprite()}
