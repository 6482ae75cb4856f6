from django.db import models
from django.utils import timezone


class DiscardedFile(models.Model):
    """A file that no row refers to any more. It is kept for a day, since a running backup may need it."""

    path = models.CharField(max_length=300, primary_key=True)
    discarded_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        db_table = "jobs_discardedfile"  # databases and backups know it by this name

    def __str__(self) -> str:
        return self.path
