"""What a deal is worth."""

from collections.abc import Sequence

from arena.evenings.models import Evening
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
    """Returns a seat's points in a finished game, less those of the best other side."""
    lead = lead_of(_scores_for(human_game, seat), human_game.seating.side(seat))
    return max(lead, worst_lead(human_game.league))


def counted_scores(human_game: HumanGame) -> list[int] | None:
    """Returns each side's points in a finished game as its evening counts them, or None if it has none."""
    evening = Evening.objects.filter(attendees__deal_scores__game=human_game).first()
    return _scores_for(human_game, evening.seat_in(human_game.deal)) if evening else None


def _scores_for(human_game: HumanGame, seat: int) -> list[int]:
    """The seat's own fault is a forfeit. After any other, the points that were still in play go to it."""
    side = human_game.seating.side(seat)
    if human_game.fault and human_game.fault["seat"] == seat:
        most = -worst_lead(human_game.league)
        return [0 if each == side else most for each in range(human_game.seating.sides)]
    game = human_game.game()
    scores = list(game.scores)
    if human_game.fault:
        rules, state = game.rules, game.round
        scores = [score + points for score, points in zip(scores, state.points(), strict=True)]
        scores[side] += rules.points_of(DECK) - sum(map(rules.points_of, state.piles)) + rules.most_cards
    return scores
