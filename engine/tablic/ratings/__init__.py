"""Ratings as a function of all results, on the Elo scale."""

from tablic.ratings.estimator import ELO_PER_LOGIT
from tablic.ratings.fitting import CENTRE, DealTotals, Link, Rating, fit, fit_deals
from tablic.ratings.records import fit_records

__all__ = ["CENTRE", "ELO_PER_LOGIT", "DealTotals", "Link", "Rating", "fit", "fit_deals", "fit_records"]
