from arena.editor.models import Run
from arena.editor.playing import play_run
from arena.editor.runs import forget_old_runs
from arena.editor.tasks import runs_suited_to
from arena.jobs.kinds import JobKind
from arena.jobs.steps import STEPS, Pace, Step
from arena.jobs.tasks import declare_jobs

RUNS = declare_jobs(
    JobKind(
        task="arena.play_run",
        jobs=Run.objects.all,
        suited_to=runs_suited_to,
        work=play_run,
        weight=8,
        beside_slots=lambda: 2,  # its author is watching, so it waits for no match
    )
)
STEPS.add(Step(forget_old_runs, Pace.UPKEEP))
