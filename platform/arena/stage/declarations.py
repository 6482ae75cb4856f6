from arena.jobs.steps import STEPS, Step
from arena.stage.unattended import stages_due, step_unattended_stage

STEPS.add(Step.for_each(stages_due, step_unattended_stage))
