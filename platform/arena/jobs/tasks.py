"""The dispatcher's task, and the task that each kind of job is given."""

from typing import Any

from arena.celery import app
from arena.jobs.dispatcher import send_jobs
from arena.jobs.hosts import other_awake_hosts, this_host
from arena.jobs.kinds import JobKind
from arena.jobs.life_cycle import AnyJob
from arena.jobs.steps import isolated
from arena.web.hooks import Hook

KINDS: Hook[JobKind[Any]] = Hook()


def declare_jobs(kind: JobKind[AnyJob]) -> JobKind[AnyJob]:
    """Makes a kind of job known to the dispatcher, and registers its task."""

    def do_job(job_id: int) -> None:
        if job := kind.run(job_id, this_host()):
            with isolated(f"what follows {job}"):
                kind.afterwards(job)
        dispatch()

    app.task(name=kind.task)(do_job)
    KINDS.add(kind)
    return kind


@app.task(name="arena.dispatch")
def dispatch() -> None:
    here = this_host()
    for kind in KINDS:
        with isolated(f"refilling {kind.task}"):
            kind.refill()
    for host in [here, *other_awake_hosts()]:
        if not host.stopped:
            with isolated(f"sending jobs to {host}"):
                send_jobs(host, list(KINDS))
