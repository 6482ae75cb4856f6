"""The presenter's clicks. The step to a result is the one that reveals it."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from arena.accounts.models import User
from arena.stage.game import deciding_game
from arena.stage.models import Stage
from arena.tournaments.models import Fixture, Horizon, Tournament
from arena.tournaments.running.advancing import advance_tournament
from arena.tournaments.selectors.results import Results
from arena.tournaments.services.locking import lock_as_organiser
from arena.tournaments.services.revealing import (
    is_everything,
    is_round_over,
    reveal_up_to,
    still_to_show,
    widened,
)
from tablic.tournament.fixture import UNPLAYED, Part
from tablic.tournament.standings import struck_out

Scene = Stage.Scene

_SCENE_SECONDS: dict[str, int] = {Scene.BOARD: 7, Scene.PAIRING: 5, Scene.RESULT: 6}
_AUDIENCE_DELAY = timedelta(seconds=2.5)
"""Phones play a game this much later than the projector: see stage.js."""


def stage_of(tournament: Tournament) -> Stage:
    """Returns a tournament's stage, which is unsaved before the first click."""
    stage = Stage.objects.filter(tournament=tournament).first() or Stage()
    stage.tournament = tournament
    return stage


def click(user: User, tournament: Tournament, act: str, step: int) -> None:
    """Does one of ACTS, unless the stage has moved on from the step that the presenter saw."""
    with transaction.atomic():
        stage = stage_of(lock_as_organiser(user, tournament))
        if stage.step == step and stage.tournament.size:
            take_step(user, stage, act)
    if stage.tournament.needs_publishing:
        advance_tournament(tournament)


def take_step(user: User | None, stage: Stage, act: str) -> bool:
    """Does one of ACTS under the tournament's lock, and says whether the stage has changed."""
    before = (stage.scene, stage.shown)
    ACTS[act](user, stage)
    if (stage.scene, stage.shown) == before:
        return False
    stage.step, stage.since = stage.step + 1, timezone.now()
    if stage.is_unattended:
        stage.next_step_at = None if stage.scene == Scene.PODIUM else stage.since + scene_length(stage)
    stage.save()
    return True


def scene_length(stage: Stage) -> timedelta:
    """Says how long an unattended stage shows its scene."""
    if stage.scene == Scene.GAME and stage.fixture and (game := deciding_game(stage.fixture.match)):
        return timedelta(milliseconds=game.ms) + _AUDIENCE_DELAY
    return timedelta(seconds=_SCENE_SECONDS.get(stage.scene, 0))


def next_fixture(stage: Stage) -> Fixture | None:
    """Picks the next round's next decided fixture to show. The top pairings and the final come last."""
    decided = still_to_show(stage.tournament, stage.shown).filter(decided_at__isnull=False)
    lesser = decided.filter(part__in=[Part.THIRD_PLACE, Part.LOSERS]).order_by("number").first()
    return (
        lesser
        or decided.filter(part=Part.GROUP).order_by("number").last()
        or decided.order_by("number").first()
    )


def _forward(user: User | None, stage: Stage) -> None:
    if stage.scene == Scene.BOARD:
        _leave_the_board(user, stage)
    elif stage.scene == Scene.PAIRING and _has_a_game(stage):
        stage.scene = Scene.GAME
    elif stage.scene in (Scene.PAIRING, Scene.GAME):
        _show(user, stage, widened(stage.tournament, stage.shown, fixture=stage.fixture))
        stage.scene = Scene.RESULT
    elif stage.scene == Scene.RESULT:
        stage.scene = Scene.BOARD


def _leave_the_board(user: User | None, stage: Stage) -> None:
    tournament, shown = stage.tournament, stage.shown
    # A round can have nothing but byes.
    while is_round_over(tournament, shown.rounds + 1) and not still_to_show(tournament, shown).exists():
        shown = widened(tournament, shown, rounds=shown.rounds + 1)
    has_ended = tournament.is_finished and is_everything(tournament, shown)
    if has_ended or shown != stage.shown:
        _show(user, stage, shown)
    if has_ended:
        stage.scene = Scene.PODIUM
    elif fixture := next_fixture(stage):
        stage.scene, stage.fixture = Scene.PAIRING, fixture


def _back(user: User | None, stage: Stage) -> None:
    """Goes back as far as the board before the last pairing. What has been shown stays known."""
    fixture = stage.fixture
    if stage.scene == Scene.BOARD:
        if fixture and stage.shown.covers(fixture.round, fixture.pk):
            stage.scene = Scene.RESULT
    elif stage.scene == Scene.RESULT:
        stage.scene = Scene.GAME if _has_a_game(stage) else Scene.PAIRING
    else:
        stage.scene = Scene.PAIRING if stage.scene == Scene.GAME else Scene.BOARD


def _whole_round(user: User | None, stage: Stage) -> None:
    """Shows the rest of the round of the match on screen. On the board, that is the first round not shown."""
    number = stage.shown.rounds + 1
    if stage.scene != Scene.BOARD and not (stage.fixture and stage.fixture.round == number):
        return
    if is_round_over(stage.tournament, number):
        _show(user, stage, widened(stage.tournament, stage.shown, rounds=number))
        stage.scene, stage.fixture = Scene.BOARD, None


def _restart(user: User | None, stage: Stage) -> None:
    """Starts the show again, which is possible once nothing is hidden."""
    stage.scene, stage.fixture, stage.rounds_shown, stage.fixtures_shown = Scene.BOARD, None, 0, []


def _has_a_game(stage: Stage) -> bool:
    fixture = stage.fixture
    if fixture is None:
        return False
    [counted] = struck_out([fixture.plain], Results(stage.tournament).disqualified)
    return bool(counted.outcome and counted.outcome.reason not in UNPLAYED and deciding_game(fixture.match))


def _show(user: User | None, stage: Stage, shown: Horizon) -> None:
    stage.rounds_shown, stage.fixtures_shown = shown.rounds, list(shown.fixtures)
    if stage.tournament.hidden:
        reveal_up_to(user, stage.tournament, shown)


ACTS: dict[str, Callable[[User | None, Stage], None]] = {
    "next": _forward,
    "back": _back,
    "round": _whole_round,
    "restart": _restart,
}
