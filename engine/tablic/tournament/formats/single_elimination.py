"""A knockout in which one loss puts an entrant out."""

from tablic.tournament.formats.system import System


class SingleElimination(System):
    title = "Single elimination"
    options = ("third_place",)
