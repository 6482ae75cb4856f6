"""The earlier import path of `tablic.tournament.pairing`."""

from tablic.tournament.pairing import all_rounds, group_round, group_rounds, knockout, knockout_slots

__all__ = ["all_rounds", "group_round", "group_rounds", "knockout", "knockout_slots"]
