from arena.jobs.hosts import forget_old_hosts
from arena.jobs.life_cycle import requeue_all_expired
from arena.jobs.steps import STEPS, Pace, Step

STEPS.add(Step(requeue_all_expired))
STEPS.add(Step(forget_old_hosts, Pace.UPKEEP))
