"""A person's strength on the bots' scale. It reads the bots' ratings, and never changes them."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Sum

from arena.accounts.models import User
from arena.ladder.models import Rating
from arena.ladder.selectors import leaderboard
from arena.leagues.access import leagues_showing_ratings
from arena.leagues.models import League
from arena.play.models import HumanGame, Seat, UnaidedResult
from tablic.deck import DECK
from tablic.rules import Rules

MIN_GAMES = 5
_ELO = 400 / math.log(10)
_PRIOR_ELO, _PRIOR_SPREAD = 1500, 400
_CANDIDATES = range(0, 3001, 5)
_HALF_A_ROUND = 24
_WINS = {"won": 1.0, "draw": 0.5, "lost": 0.0}


class Games(NamedTuple):
    """Games of one length against one opponent."""

    elo: float
    margin: float
    """Half of the opponent's 95% interval."""
    steepness: float
    """How much of a difference in rating shows in them: 1 for games as long as the ladder's."""
    games: int
    wins: float


class Estimate(NamedTuple):
    elo: int
    low: int
    high: int


class Strength(NamedTuple):
    league: League
    games: int
    estimate: Estimate | None
    """None with too few games."""
    above: str
    below: str
    """The house bots that are just weaker and just stronger, if there are any."""


def counts_for_strength(human_game: HumanGame) -> bool:
    """Whether it is an account's unaided game against one bot of a league for two."""
    if len(human_game.seated) != 2 or human_game.league.players != 2 or human_game.has_company:
        return False
    person, bot = _person_and_bot(human_game)
    # A stand-in that is borrowed from another league has its rating under other rules.
    is_at_home = bot.version and bot.version.bot.league_id == human_game.league_id
    bot_faulted = human_game.fault and human_game.fault["seat"] == bot.number
    return bool(person.user_id and is_at_home and not (person.was_aided or bot_faulted))


def count_result(human_game: HumanGame) -> None:
    """Keeps the result of a game that counts. An unfinished one is a loss."""
    if counts_for_strength(human_game):
        person, bot = _person_and_bot(human_game)
        assert person.user
        assert bot.version
        wins = _WINS[human_game.result_for(person.number).verdict] if human_game.is_over else 0
        UnaidedResult.objects.create(
            user=person.user, version=bot.version, target=human_game.target, wins=wins
        )


def note_aid(seat: Seat) -> None:
    """Notes that a person has had help, which takes the game out of their strength.

    If they are well into it and behind, it counts as lost, or people could keep only their wins.
    """
    if seat.was_aided:
        return
    with transaction.atomic():
        is_first = Seat.objects.filter(pk=seat.pk, was_aided=False).update(was_aided=True)
        if is_first and _is_losing(seat):
            count_result(seat.game)
    seat.was_aided = True


def _is_losing(seat: Seat) -> bool:
    game = seat.game.game()
    totals = [score + points for score, points in zip(game.scores, game.round.points(), strict=True)]
    is_well_in = len(game.rounds) > 1 or len(game.round.turns) >= _HALF_A_ROUND
    return is_well_in and totals[game.seating.side(seat.number)] < max(totals)


def _person_and_bot(human_game: HumanGame) -> list[Seat]:
    return sorted(human_game.seated, key=lambda seat: seat.is_bots)


def strengths_of(person: User, reader: User | None) -> list[Strength]:
    """Estimates their strength in each league whose ratings the reader may see, the most played first."""
    results = UnaidedResult.objects.filter(user=person, version__bot__disqualified=False)
    totals = list(results.values_list("version", "target").annotate(Count("pk"), Sum("wins")).order_by())
    rated = Rating.objects.filter(league__in=leagues_showing_ratings(reader), games__gt=0)
    ratings = rated.select_related("league").in_bulk([version for version, *_ in totals])
    played: dict[League, list[Games]] = defaultdict(list)
    for version, target, count, wins in totals:
        if rating := ratings.get(version):
            slope = steepness(rating.league.rules, target, rating.league.target)
            played[rating.league].append(Games(rating.elo, rating.margin, slope, count, wins))
    return sorted((_strength(*each) for each in played.items()), key=lambda each: -each.games)


def _strength(league: League, played: list[Games]) -> Strength:
    games = sum(each.games for each in played)
    if games < MIN_GAMES:
        return Strength(league, games, None, "", "")
    found = estimate(played)
    house = leaderboard(league).filter(version__bot__owner=None).order_by("elo")
    weaker = [each.version.bot.name for each in house if each.elo <= found.elo]
    stronger = [each.version.bot.name for each in house if each.elo > found.elo]
    return Strength(league, games, found, "".join(weaker[-1:]), "".join(stronger[:1]))


def steepness(rules: Rules, target: int, ladders_target: int) -> float:
    """Scales a difference in rating to another length of game. Luck evens out as the root of the rounds."""
    points_a_round = (rules.points_of(DECK) + rules.most_cards) / 2

    def rounds(points: int) -> float:
        return max(points / points_a_round, 1)

    return math.sqrt(rounds(target) / rounds(ladders_target))


def estimate(played: Iterable[Games]) -> Estimate:
    """Returns the median rating and its 95% interval, widened by the doubt about the opponents' ratings."""
    played = list(played)

    def log_chance(elo: int) -> float:
        total = -(((elo - _PRIOR_ELO) / _PRIOR_SPREAD) ** 2) / 2
        for each in played:
            lead = each.steepness * (elo - each.elo) / _ELO
            total += each.wins * lead - each.games * (max(lead, 0) + math.log1p(math.exp(-abs(lead))))
        return total

    logs = [log_chance(elo) for elo in _CANDIDATES]
    peak = max(logs)
    summed = list(accumulate(math.exp(each - peak) for each in logs))
    low, middle, high = (
        next(elo for elo, below in zip(_CANDIDATES, summed, strict=True) if below >= share * summed[-1])
        for share in (0.025, 0.5, 0.975)
    )
    doubt = sum(each.margin * each.games for each in played) / sum(each.games for each in played)
    return Estimate(
        middle,
        round(middle - math.hypot(middle - low, doubt)),
        round(middle + math.hypot(high - middle, doubt)),
    )
