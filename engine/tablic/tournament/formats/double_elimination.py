"""A knockout in which the second loss puts an entrant out."""

from tablic.tournament.formats.system import System


class DoubleElimination(System):
    title = "Double elimination"
    diagram_note = (
        "A bot is out after two losses, so the grand final is played again if the unbeaten bot loses it."
    )
    has_losers_bracket = True
