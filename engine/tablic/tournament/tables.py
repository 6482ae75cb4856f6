"""The earlier import path and names of `tablic.tournament.lineups`."""

from tablic.tournament.lineups import Lineup, lineup_rounds

Table = Lineup
table_rounds = lineup_rounds
