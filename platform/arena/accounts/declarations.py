from arena.accounts.sessions import forget_expired_sign_ins
from arena.jobs.steps import STEPS, Pace, Step

STEPS.add(Step(forget_expired_sign_ins, Pace.UPKEEP))
