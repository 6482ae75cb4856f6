"""What a deal is worth."""

from collections.abc import Sequence

from arena.leagues.models import League
from arena.play.models import HumanGame
from tablic.deck import DECK
from tablic.round import FIRST_TABLE


def worst_lead(league: League) -> int:
    """Returns the lead of a forfeit: the opponent takes every point, and sweeps with every card.

    No finished deal scores less, so leaving one never pays.
    """
    rules, cards_a_side = league.rules, (len(DECK) - FIRST_TABLE) // league.seating.sides
    return -(rules.points_of(DECK) + rules.most_cards + rules.sweep * cards_a_side)


def lead_of(scores: Sequence[int], side: int) -> int:
    return scores[side] - max(score for other, score in enumerate(scores) if other != side)


def lead_in(human_game: HumanGame, seat: int) -> int:
    """Returns a seat's points in a finished game, less those of the best other side.

    If another seat's bot has faulted, the points that were still in play go to this seat.
    """
    if human_game.fault and human_game.fault["seat"] == seat:
        return worst_lead(human_game.league)
    game = human_game.game()
    scores, side = list(game.scores), game.seating.side(seat)
    if human_game.fault:
        rules, state = game.rules, game.round
        scores = [score + points for score, points in zip(scores, state.points(), strict=True)]
        scores[side] += rules.points_of(DECK) - sum(map(rules.points_of, state.piles)) + rules.most_cards
    return max(lead_of(scores, side), worst_lead(human_game.league))
