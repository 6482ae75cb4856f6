"""Measures the house bots as a site builds them: python benchmarks/house_strengths.py [DEALS]

The figures go in tablic/ratings/house.py.
"""

import sys
from itertools import islice

from tablic import BASIC, CLASSIC, Seating
from tablic.house import HOUSE_BOTS, house_program
from tablic.ratings import CENTRE, DealTotals, fit_deals
from tablic.ratings.evidence import evidence_of
from tablic.referee import Bot, Terms, build_bot
from tablic.round_robin import RoundRobin


def main(deals: int = 20) -> None:
    bots = [Bot(name, build_bot(house_program(name, thrifty=True), sandboxed=False)) for name in HOUSE_BOTS]
    for rules in (BASIC, CLASSIC):
        event, totals = RoundRobin(bots, Terms(rules, Seating()), "house strengths", deals, False), []
        reports = event.play()
        for fixture in event.fixtures:
            match = event.match(fixture)
            record = match.record([report.game for report in islice(reports, match.games)])
            totals.append(DealTotals.of(*fixture.entrants, evidence_of(record)[0, 1]))
        for entrant, (elo, low, _high) in fit_deals(totals, HOUSE_BOTS.index("greedy") + 1).items():
            print(
                f"{rules.name:8}{HOUSE_BOTS[entrant - 1]:8}{elo - CENTRE:+6.0f} ±{elo - low:.0f}", flush=True
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
