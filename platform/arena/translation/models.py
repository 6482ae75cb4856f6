from django.conf import settings
from django.db import models


class ReadersLanguage(models.Model):
    """The language for a person's e-mail and notices. Without a row, it is English."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    language = models.CharField(max_length=10)
    """The language in which they last used the site."""

    def __str__(self) -> str:
        return self.language
