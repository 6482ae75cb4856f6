from arena.jobs.steps import STEPS, Pace, Step
from arena.leagues.attention import NEEDS_ATTENTION
from arena.operations import attention
from arena.operations.upkeep import remove_files
from arena.web.repeated_forms import forget_old_forms

STEPS.add(Step(remove_files, Pace.UPKEEP))
STEPS.add(Step(forget_old_forms, Pace.UPKEEP))

NEEDS_ATTENTION.add(attention.concerns)
