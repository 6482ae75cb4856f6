from arena.jobs.steps import STEPS, Pace, Step
from arena.operations.upkeep import remove_files
from arena.web.repeated_forms import forget_old_forms

STEPS.add(Step(remove_files, Pace.UPKEEP))
STEPS.add(Step(forget_old_forms, Pace.UPKEEP))
