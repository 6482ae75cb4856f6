from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

LONGEST_QUIET = timedelta(minutes=1)
"""A healthy worker is heard from several times in this span."""


def lately() -> tuple[datetime, datetime]:
    """Returns the span in which a live part was heard from. Beyond it, the clock has been set back."""
    return timezone.now() - LONGEST_QUIET, timezone.now() + LONGEST_QUIET


class Job(models.Model):
    """queued → running → finished. A failure of the machine queues it again; after a few it has failed."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

    UNFINISHED = (Status.QUEUED, Status.RUNNING)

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
        """Runs in the transaction that marks the job as failed."""


class Host(models.Model):
    """A machine that runs a worker, and what it last said that it can do."""

    name = models.CharField(max_length=300, unique=True)
    slots = models.PositiveSmallIntegerField(help_text="Ladder matches that it plays at a time.")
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
        return not self.stopped and abs(timezone.now() - self.seen_at) < LONGEST_QUIET

    @property
    def sandboxed(self) -> bool:
        return not self.sandbox_problem and not self.unsafe


class DiscardedFile(models.Model):
    """Nothing names it any more. It stays a while, for a backup that is under way may still need it."""

    path = models.CharField(max_length=300, primary_key=True)
    discarded_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.path
