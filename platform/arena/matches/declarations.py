from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.matches.batches.running import advance, batches_due
from arena.matches.models import Match
from arena.matches.playing import play_match
from arena.matches.pruning import prune_old_records
from arena.matches.tasks import friendlies_suited_to
from arena.matches.totals import count_revealed_result, revealed_results

FRIENDLY_MATCHES = declare_jobs(
    JobKind(
        task="arena.play_friendly_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.FRIENDLY),
        suited_to=friendlies_suited_to,
        work=play_match,
        weight=8,
        beside_slots=lambda: 3,
        most_slots=lambda slots: 0,
    )
)
STEPS.add(Step.for_each(batches_due, advance))
STEPS.add(Step.for_each(revealed_results, count_revealed_result))
STEPS.add(Step(prune_old_records, Pace.UPKEEP))
