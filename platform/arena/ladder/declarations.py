from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs
from arena.ladder import rating
from arena.ladder.scheduling import ladders_to_wake, relief_slots, top_up, wake_rested_ladders
from arena.ladder.starting import leagues_without_a_ladder, start_ladder
from arena.ladder.tasks import refit_after, refit_ladder
from arena.matches.models import Match
from arena.matches.playable import suited_to
from arena.matches.playing import play_match

FIRST_MATCHES = declare_jobs(
    JobKind(
        task="arena.play_first_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.LADDER, priority=Match.Priority.SOMEONE_WAITS),
        suited_to=suited_to,
        work=play_match,
        afterwards=refit_after,
        weight=3,
        beside_slots=lambda: 1,
    )
)
LADDER_MATCHES = declare_jobs(
    JobKind(
        task="arena.play_ladder_match",
        jobs=lambda: Match.objects.filter(kind=Match.Kind.LADDER, priority__gt=Match.Priority.SOMEONE_WAITS),
        suited_to=suited_to,
        work=play_match,
        afterwards=refit_after,
        refill=top_up,
        weight=1,
        beside_slots=relief_slots,
    )
)
STEPS.add(Step.for_each(leagues_without_a_ladder, start_ladder))
STEPS.add(Step(wake_rested_ladders, due=ladders_to_wake))
STEPS.add(Step.for_each(rating.ladders_behind_their_results, refit_ladder, Pace.AFTER_TICK))
