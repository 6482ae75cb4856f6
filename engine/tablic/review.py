"""Finds the decisions of a recorded game where `expert` thinks that most points were lost."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple, TypedDict

from tablic.game import Game
from tablic.house.expert.budget import Budget
from tablic.house.expert.player import Expert, is_open
from tablic.house.expert.tables import Tables
from tablic.moves import Move
from tablic.records.read import Record
from tablic.records.replay import Replay
from tablic.turn import Turn
from tablic.view import View

MIN_POINTS_LOST = 0.25
"""In points. Below this, the expert's own error could explain it."""

MAX_DECISIONS = 8000
"""More than a game to 1,001 has under the shipped rules."""

# Work, as a `Budget` counts it: for one decision, and for all of a long game together.
_FIRST_LOOK, _ALL_FIRST_LOOKS = 4000, 2_000_000
_SOLVING, _ALL_SOLVING = 500_000, 3_000_000
_SECOND_LOOK, _ALL_SECOND_LOOKS = 40_000, 1_500_000

Kind = Literal["move", "replay", "challenge", "no_challenge"]


class PlainMove(TypedDict):
    card: str
    take: list[str]


class Mistake(TypedDict):
    round: int
    move: int
    """With `round`, the move's place in the record, from 0."""
    seat: int
    """Who decided."""
    kind: Kind
    """A move, the move after a challenge, a challenge better not made, or one better made."""
    hand: list[str]
    table: list[str]
    played: PlainMove
    """For a challenge or its absence, the short move in question."""
    better: PlainMove | None
    lost: float
    """Points of lead in that round."""
    exact: bool


class GameReview(TypedDict):
    game: int
    decisions: int
    """How many were judged."""
    complete: bool
    """False if the game has more than `MAX_DECISIONS`, and only its beginning was reviewed."""
    mistakes: list[Mistake]
    """The worst first."""


class _Decision(NamedTuple):
    view: View
    kind: Kind
    move: Move


def review_game(
    record: Record, index: int, *, most: int = 10, seats: frozenset[int] | None = None, effort: float = 1
) -> GameReview:
    """Judges each decision from what its seat saw. Raises BadRecord.

    Work is counted, not timed, so a review repeats. `effort` scales it, and `seats` limits who is reviewed.
    """
    replay = Replay(record)
    turns = [step.turn for step in replay.steps(index)]
    game = Game(
        replay.rules, record["seed"], replay.seating, record["target"], record["games"][index]["deal"]
    )
    every = _decisions(game, turns)
    decisions = [each for each in islice(every, MAX_DECISIONS) if seats is None or each.view.seat in seats]
    tables = Tables(replay.rules)
    experts = [Expert(replay.rules, seat, tables) for seat in range(replay.seating.players)]

    work = effort * min(_FIRST_LOOK, _ALL_FIRST_LOOKS / max(1, len(decisions)))
    for_solving, judged = effort * _ALL_SOLVING, []
    for decision in decisions:
        extra = max(0, min(effort * _SOLVING, for_solving)) if is_open(decision.view) else 0
        budget = Budget(work + extra)
        judged.append((_judged(experts[decision.view.seat], decision, budget), decision))
        for_solving -= max(0, extra - budget.left) if extra else 0
    judged.sort(key=lambda pair: -pair[0]["lost"])
    mistakes = [mistake for mistake, _ in judged if mistake["exact"]]
    # The largest of many estimates are too large, so those are made afresh and with more care.
    suspects = [each for mistake, each in judged if not mistake["exact"] and mistake["lost"] > 0][: 2 * most]
    work = effort * min(_SECOND_LOOK, _ALL_SECOND_LOOKS / max(1, len(suspects)))
    mistakes += [_judged(Expert(replay.rules, 0, tables), each, Budget(work)) for each in suspects]
    mistakes.sort(key=lambda mistake: (-mistake["lost"], mistake["round"], mistake["move"]))
    worst = [mistake for mistake in mistakes[:most] if mistake["lost"] >= MIN_POINTS_LOST]
    return {
        "game": index,
        "decisions": len(decisions),
        "complete": next(every, None) is None,
        "mistakes": worst,
    }


def _decisions(game: Game, turns: list[Turn]) -> Iterator[_Decision]:
    for turn in turns:
        move = Move(turn.card, turn.challenged.take if turn.challenged else turn.take)
        yield _Decision(game.view(), "move", move)
        game.play(move)
        while game.round.pending:
            challenges = turn.challenged is not None and turn.challenged.by == game.round.seat
            yield _Decision(game.view(), "challenge" if challenges else "no_challenge", move)
            game.answer(challenges)
        if turn.challenged:
            yield _Decision(game.view(), "replay", Move(turn.card, turn.take))
            game.play(Move(turn.card, turn.take))


def _judged(expert: Expert, decision: _Decision, budget: Budget) -> Mistake:
    view, kind, move = decision
    if view.pending:
        gain, exact = expert.gain_by_challenge(view, budget)
        better, lost = None, -gain if kind == "challenge" else gain
    else:
        best, lost, exact = expert.judge(view, budget, move)
        better = _plain(best)
    return {
        "round": view.round_number,
        "move": len(view.turns),
        "seat": view.seat,
        "kind": kind,
        "hand": list(map(str, view.hand)),
        "table": list(map(str, view.table)),
        "played": _plain(move),
        "better": better,
        "lost": round(float(lost), 1 if exact else 2),
        "exact": exact,
    }


def _plain(move: Move) -> PlainMove:
    return {"card": str(move.card), "take": [str(card) for card in move.take]}
