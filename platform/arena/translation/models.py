from django.conf import settings
from django.db import models


class ReadersLanguage(models.Model):
    """For what is written to a person while they are away. Without a row, that is English."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    language = models.CharField(max_length=10)
    """The one in which they last read the site."""

    def __str__(self) -> str:
        return self.language
