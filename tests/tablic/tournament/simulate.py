"""Plays a whole plan with made-up results."""

from tablic.tournament.fixture import Outcome, Part, Reason
from tablic.tournament.pairing import group_round, group_rounds, knockout
from tablic.tournament.standings import qualifiers


def by_chance(chance):
    def decide(fixture):
        if fixture.part == Part.GROUP:
            return tuple(chance.randint(1, 2) for _ in fixture.entrants)
        return chance.choice([(1, 2), (2, 1)])

    return decide


def by_seed(fixture):
    return tuple(sorted(fixture.entrants).index(each) + 1 for each in fixture.entrants)


def play(plan, decide, leaving=None):
    """The fixtures and the knockout's seeding. `leaving` says before which round an entrant withdraws."""
    fixtures, leaving = [], leaving or {}

    def absent(number):
        return {entrant for entrant, since in leaving.items() if since <= number}

    def settled(fixture):
        if fixture.outcome:
            return fixture
        if absent(fixture.round) & set(fixture.entrants):
            return fixture.forfeited_by(absent(fixture.round))
        return fixture._replace(outcome=Outcome(decide(fixture), Reason.GAMES))

    for number in range(1, group_rounds(plan) + 1):
        fixtures += [settled(each) for each in group_round(plan, number, fixtures, absent(number))]
    order = qualifiers(plan, fixtures, absent(group_rounds(plan)))
    while True:
        known = {each.key for each in fixtures}
        due = [each.fixture for each in knockout(plan, order, fixtures) if each.fixture]
        if not (new := [settled(each) for each in due if each.key not in known]):
            return fixtures, order
        fixtures += new
