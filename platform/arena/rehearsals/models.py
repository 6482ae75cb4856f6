from django.db import models
from django.urls import reverse

from arena.accounts.models import User
from arena.leagues.models import League


class Rehearsal(models.Model):
    """Its league's row is the lock for it."""

    league = models.OneToOneField(League, models.CASCADE, related_name="+")
    original = models.ForeignKey(League, models.SET_NULL, null=True, related_name="+")
    is_demo = models.BooleanField(default=False, help_text="`arena demo` made it, as a copy of nothing.")
    step = models.PositiveIntegerField(default=0, help_text="How many deadlines it has been moved past.")

    def __str__(self) -> str:
        return f"the rehearsal {self.league}"

    def get_absolute_url(self) -> str:
        return reverse("rehearsal", args=[self.league.slug])


class Sample(models.Model):
    """A made-up student's account. It is deleted once its league has been."""

    rehearsal = models.ForeignKey(Rehearsal, models.CASCADE, related_name="samples")
    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    part = models.CharField(max_length=20, help_text="Its key in the cast.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"the sample {self.part}"
