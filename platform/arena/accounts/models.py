from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone


class User(AbstractUser):
    is_organiser = models.BooleanField(default=False, help_text="Organises the default leagues.")

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_user_for_a_name")]


class Token(models.Model):
    user = models.OneToOneField(User, models.CASCADE)
    digest = models.CharField(
        max_length=64, unique=True, help_text="The token itself is shown once and not kept."
    )
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"the token of {self.user}"


class SetupLink(models.Model):
    """Lets whoever started the site make its first organiser."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "the set-up link"
