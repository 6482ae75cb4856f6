"""The one referee, for the command line and the site alike."""

from tablic.referee.check import Rejected, build_bot, check, describe, explain_fault
from tablic.referee.fault import Fault
from tablic.referee.match import Bot, Leg, Match, Report
from tablic.referee.terms import Terms

__all__ = [
    "Bot",
    "Fault",
    "Leg",
    "Match",
    "Rejected",
    "Report",
    "Terms",
    "build_bot",
    "check",
    "describe",
    "explain_fault",
]
