from datetime import timedelta

from django.db import models

from arena.accounts.models import User
from arena.jobs.models import Job


class Export(Job):
    """A person's data, packed by a worker because there is too much to pack within a request."""

    KEPT = timedelta(days=1)

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    path = models.CharField(max_length=100, blank=True, help_text="Of the zip in the file store.")

    def __str__(self) -> str:
        return f"Export {self.pk}"
