from arena.courses.models.closing_runs import ClosingRun, Grade
from arena.courses.models.gradebook import Award, Column
from arena.courses.models.milestones import Attempt, Milestone, Pin, Result, SecretDeals, Trial
from arena.courses.models.roster import Student
from arena.courses.models.similarity import Comparison

__all__ = [
    "Attempt",
    "Award",
    "ClosingRun",
    "Column",
    "Comparison",
    "Grade",
    "Milestone",
    "Pin",
    "Result",
    "SecretDeals",
    "Student",
    "Trial",
]
