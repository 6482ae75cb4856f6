from arena.grades.models.closing_runs import ClosingRun, Grade
from arena.grades.models.gradebook import Award, GradebookColumn, Mark
from arena.grades.models.milestones import Attempt, Milestone, MilestoneTrial, Pin, Result, SecretDeals

__all__ = [
    "Attempt",
    "Award",
    "ClosingRun",
    "Grade",
    "GradebookColumn",
    "Mark",
    "Milestone",
    "MilestoneTrial",
    "Pin",
    "Result",
    "SecretDeals",
]
