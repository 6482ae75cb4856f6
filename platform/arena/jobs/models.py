from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

MAX_SILENCE = timedelta(minutes=1)
"""A healthy worker is heard from several times in this span."""
PROCESSES_FOR_UPKEEP = 2
"""Processes of a worker that get no job: one for the tick, and one for slow steps such as a rating fit."""


def lately() -> tuple[datetime, datetime]:
    """Returns the range of times that count as recent.

    A time past its end means that the clock was set back.
    """
    return timezone.now() - MAX_SILENCE, timezone.now() + MAX_SILENCE


class Job(models.Model):
    """Work for a worker: queued → running → finished. If the server fails, it is queued again, a few times.

    While it is queued, `host` and `lease_until` say which worker it was sent to, and when to send it again.
    """

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    UNFINISHED = (Status.QUEUED, Status.RUNNING)
    LEASE = timedelta(seconds=settings.LEASE_SECONDS)

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(default=timezone.now, help_text="No worker claims it earlier.")
    ended_at = models.DateTimeField(
        null=True, db_index=True, help_text="When it finished, or failed for good."
    )
    failures = models.PositiveSmallIntegerField(default=0, help_text="Attempts that the machine spoiled.")
    last_failure = models.TextField(blank=True, help_text="For organisers; never a bot's fault.")
    lease = models.UUIDField(null=True, help_text="Only its holder can store the result.")
    lease_until = models.DateTimeField(null=True, help_text="The holder renews it while it works.")
    host = models.CharField(max_length=300, blank=True, help_text="The machine that claimed it last.")

    class Meta:
        abstract = True

    @property
    def is_unfinished(self) -> bool:
        return self.status in self.UNFINISHED

    def after_failing(self) -> None:
        """Called when the job has failed for the last time, in the transaction that marks it as failed."""


class Host(models.Model):
    """A worker, with the slots, sandbox and languages that it last reported."""

    name = models.CharField(max_length=300, unique=True)
    slots = models.PositiveSmallIntegerField(help_text="Ladder matches that it plays at a time.")
    processes = models.PositiveSmallIntegerField(default=0, help_text="The most that its pool may have.")
    open_files = models.PositiveIntegerField(
        null=True, help_text="The most that one of its processes may have."
    )
    sends_mail = models.BooleanField(default=False, help_text="It has the mail server's settings.")
    sandbox_problem = models.TextField(blank=True, help_text="Why it has no sandbox; empty if it has one.")
    unsafe = models.BooleanField(help_text="It runs organisers' bots with no sandbox.")
    languages = models.JSONField(
        default=dict, help_text="For each language tested so far, its problem or null."
    )
    testing_since = models.DateTimeField(null=True, help_text="When a process began to test the languages.")
    proving = models.BooleanField(default=False, help_text="It takes no language before it has tested it.")
    seen_at = models.DateTimeField(default=timezone.now)
    ticked_at = models.DateTimeField(null=True, help_text="When the scheduler last reached it, roughly.")
    stopped = models.BooleanField(default=False, help_text="It was told to stop, and did.")

    def __str__(self) -> str:
        return self.name

    @property
    def answers(self) -> bool:
        return not self.stopped and abs(timezone.now() - self.seen_at) < MAX_SILENCE

    @property
    def sandboxed(self) -> bool:
        return not self.sandbox_problem and not self.unsafe
