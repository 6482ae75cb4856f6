from django.db import models
from django.utils import timezone


class SentForm(models.Model):
    """A form that was sent lately, and the answer that it got."""

    key = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of all that was sent.")
    sender = models.CharField(max_length=64, help_text="A keyed hash of the browser's cookies.")
    at = models.DateTimeField(default=timezone.now, db_index=True, help_text="Sent, and then answered.")
    location = models.TextField(blank=True, help_text="Where it redirected. Empty until it is answered.")
    cookies = models.JSONField(default=list, help_text="Those that the answer set.")

    def __str__(self) -> str:
        return f"the form sent at {self.at}"
