"""Tells a person what the cards that they have picked would do, or why they can't be played."""

from typing import Any

from django.utils.translation import gettext as _

from tablic.deck import FACES
from tablic.errors import IllegalMove, InvalidTake, ShortReplay, WrongReplayCard
from tablic.moves import Move, best_take, is_short
from tablic.round import Round
from tablic.rules import Rules
from tablic.viewer.groups import groups_of


def judge(state: Round, move: Move) -> dict[str, Any]:
    """Describes what a move would do for the seat on turn, or why it is illegal, and suggests a take."""
    rules, in_hand = state.rules, move.card in state.hands[state.mover]
    suggestion = {"suggested": best_take(rules, move.card, state.table) if in_hand else ()}
    try:
        trial = state.copy()
        trial.play(move)
    except IllegalMove as error:
        return suggestion | {"valid": False, "why": why_not(rules, move, error)}
    return suggestion | {
        "valid": True,
        "groups": groups_of(rules, move),
        "points": rules.points_of([move.card, *move.take]) if move.take else 0,
        "sweep": trial.sweeps != state.sweeps,
        "short": is_short(rules, move, state.table),
    }


def why_not(rules: Rules, move: Move, error: IllegalMove) -> str:
    if isinstance(error, InvalidTake):
        return _why_no_take(rules, move)
    if isinstance(error, WrongReplayCard):
        return _("After a challenge, the same card must be played again.")
    if isinstance(error, ShortReplay):
        return _("After a challenge, %(card)s must leave nothing that it could take.") % {
            "card": move.card.pretty
        }
    return _("Play a card from your hand, and take only cards from the table, each once.")


def _why_no_take(rules: Rules, move: Move) -> str:
    card, take = move
    wanted, values = rules.values[card.rank], [rules.values[each.rank] for each in take]
    facts: dict[str, object] = {"card": card.pretty, "value": _either(wanted)}
    if rules.faces == "rank" and any(each.rank in FACES for each in (card, *take)):
        return _("A face card takes, and is taken by, only a face card of its own rank.")
    if wanted == (0,):
        return _("%(card)s counts 0, so it takes only cards that count 0.") % facts
    if high := next((each for each in take if min(rules.values[each.rank]) > max(wanted)), None):
        return _("%(high)s is too high: %(card)s takes groups that add up to %(value)s.") % (
            facts | {"high": high.pretty}
        )
    if max(map(max, values)) == 0:
        return _("Cards that count 0 only go along with a group that adds up to %(value)s.") % facts
    counted = [min(each) for each in values if max(each)]
    facts["sum"] = " + ".join(map(str, counted)) + f" = {sum(counted)}" * (len(counted) > 1)
    if sum(map(max, values)) < min(wanted):
        return _("%(sum)s is too little: %(card)s takes groups that add up to %(value)s.") % facts
    return _("These cards don't split into groups that each add up to %(value)s.") % facts


def _either(values: tuple[int, ...]) -> str:
    if len(values) == 1:
        return str(values[0])
    return _("%(one)s or %(other)s") % {"one": values[0], "other": values[1]}
