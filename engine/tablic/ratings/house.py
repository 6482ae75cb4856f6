"""The measured strengths of the house bots, from which their ratings start."""

from collections.abc import Mapping

from tablic.game import DEFAULT_TARGET
from tablic.rules import BASIC, CLASSIC, Rules
from tablic.seating import TWO_PLAYERS, Seating

ANCHOR = "greedy"
_LEADS = [
    (BASIC, {"random": -680, "careful": 150, "expert": 425}),
    (CLASSIC, {"random": -490, "careful": 230, "expert": 425}),
]
"""In Elo over the anchor, as a site builds them. benchmarks/house_strengths.py measures them.

Those of `expert` are its first version's, plus what it has gained against that one.
"""


def house_leads(rules: Rules, seating: Seating, target: int) -> Mapping[str, float]:
    """Gives each house bot's lead over the anchor, or nothing for terms under which it was not measured."""
    if (seating, target) != (TWO_PLAYERS, DEFAULT_TARGET):
        return {}
    return next((leads for shipped, leads in _LEADS if rules == shipped), {})
