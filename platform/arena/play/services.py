"""Adding decisions to a game, and ending it."""

from collections.abc import Callable, Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet, Value
from django.db.models.functions import Concat
from django.utils import timezone

from arena.play.models import HumanGame, NextTurn, Seat, as_line
from arena.play.strength import count_result, note_aid
from arena.web.hooks import Hook
from tablic.errors import OutOfTurn
from tablic.moves import best_move
from tablic.referee.decisions import Decision, make

GAME_ENDED: Hook[Callable[[HumanGame], None]] = Hook()
"""Is called in the transaction that ends a game."""
_UNWATCHED = timedelta(seconds=5)


def decide(seat: Seat, step: int, decision: Decision) -> None:
    """Applies a person's decision, if the game waits for it at `step`. Raises IllegalMove."""
    human_game = seat.game
    has_closed = human_game.is_in_event and not human_game.is_sealed
    if human_game.step != step or not seat.decides_now or has_closed:
        raise OutOfTurn
    game = human_game.game()
    make(game, decision)
    following = human_game.next_turn(game)
    if not add_decision(human_game.row.filter(revision=human_game.revision), step, decision, following):
        raise OutOfTurn
    human_game.decisions += as_line(decision)
    human_game.step, human_game.revision = step + 1, human_game.revision + 1
    human_game.awaits, human_game.turn, human_game.due_at = following
    human_game.moved_at = timezone.now()


def run_clock(human_game: HumanGame) -> bool:
    """Makes the plainest move for someone whose time is up. Returns whether the game needs reading again.

    It is called when a player asks for the game. If nobody has asked for a while, the site may have been
    down, so the clock starts afresh instead.
    """
    if not human_game.due_at or timezone.now() < human_game.due_at:
        return False
    game, row = human_game.game(), human_game.row.filter(revision=human_game.revision)
    if timezone.now() > human_game.due_at + _UNWATCHED:
        change_game(row, due_at=human_game.next_turn(game).due_at)
        return True
    state, seat = game.round, human_game.seated[game.round.seat]
    hand = [state.replay] if state.replay else state.hands[state.mover]
    decision = False if state.pending else best_move(game.rules, hand, state.table)
    make(game, decision)
    with transaction.atomic():
        if row.select_for_update(no_key=True).exists():
            note_aid(seat)
            add_decision(row, human_game.step, decision, human_game.next_turn(game))
    return True


def add_decision(row: QuerySet[HumanGame], step: int, decision: Decision, following: NextTurn) -> bool:
    """Stores a decision. Returns False if the game is past `step`, so a repeated request counts once."""
    added = Concat(F("decisions"), Value(as_line(decision)), output_field=HumanGame.decisions.field)
    changes = {"decisions": added, "step": step + 1}
    if following.awaits == HumanGame.Awaits.NOBODY:
        return _end(row.filter(step=step), **changes)
    return change_game(row.filter(step=step), moved_at=timezone.now(), **changes, **following._asdict())


def end_by_fault(row: QuerySet[HumanGame], fault: Mapping[str, object]) -> None:
    _end(row, fault=fault)


def forfeit(seat: Seat) -> None:
    """Ends a game as lost by the person who has not finished it."""
    fault = {"seat": seat.number, "kind": "timeout", "message": "The game was not finished.", "left": True}
    end_by_fault(seat.game.row, fault)


def change_game(row: QuerySet[HumanGame], **changes: object) -> bool:
    """Changes a game that has not ended, so that its open pages learn of it. False if there is none."""
    return bool(row.exclude(awaits=HumanGame.Awaits.NOBODY).update(revision=F("revision") + 1, **changes))


@transaction.atomic
def _end(row: QuerySet[HumanGame], **changes: object) -> bool:
    now, ended = timezone.now(), NextTurn(HumanGame.Awaits.NOBODY)._asdict()
    game_id = row.values_list("pk", flat=True).first()
    if not (game_id and change_game(row, moved_at=now, awake_until=now, **changes, **ended)):
        return False
    human_game = HumanGame.objects.select_related("league").get(pk=game_id)
    count_result(human_game)
    for follow_up in GAME_ENDED:
        follow_up(human_game)
    return True
