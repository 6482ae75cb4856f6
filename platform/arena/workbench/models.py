from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy, pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import Version
from arena.jobs.models import Job
from arena.leagues.models import League
from arena.matches.models import new_seed
from tablic.testing.comparison import Score
from tablic.testing.sprt import Evidence, Sprt

DEFAULT_MINUTES_A_DAY = 30
MAX_MINUTES_PER_DAY = 24 * 60


class Quota(models.Model):
    """A league's daily time limit for tests. A league without a row has the default."""

    league = models.OneToOneField(League, models.CASCADE, primary_key=True, related_name="+")
    minutes_a_day = models.PositiveSmallIntegerField(help_text="Of a worker's time, for each person's tests.")

    def __str__(self) -> str:
        return f"the test quota of {self.league}"


class VersionTest(Job):
    """A sequential test of one version against another. It is requeued after every few deals."""

    class Outcome(models.TextChoices):
        PASSED = "passed", pgettext_lazy("test", "Passed")
        FAILED = "failed", pgettext_lazy("test", "Failed")
        OUT_OF_GAMES = "out_of_games", gettext_lazy("Undecided: the games ran out")
        OUT_OF_QUOTA = "out_of_quota", gettext_lazy("Undecided: the quota ran out")
        STOPPED = "stopped", pgettext_lazy("test", "Stopped")
        AUTHOR_GONE = "author_gone", gettext_lazy("Stopped: a bot's author has deleted their account")

    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    requested_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    new = models.ForeignKey(Version, models.CASCADE, related_name="+")
    old = models.ForeignKey(Version, models.CASCADE, related_name="+")
    against_another = models.BooleanField(
        default=False, help_text="`old` is someone else's, so its faults are not explained."
    )
    elo0 = models.FloatField()
    elo1 = models.FloatField()
    alpha = models.FloatField()
    beta = models.FloatField()
    max_games = models.PositiveIntegerField()
    seed = models.CharField(max_length=64, default=new_seed, help_text="Gives the same deals at home.")
    results = models.JSONField(default=dict, help_text="The score so far.")
    seconds = models.FloatField(default=0, help_text="Of a worker's time so far.")
    first_fault = models.TextField(blank=True, help_text="Explained for the author.")
    first_fault_message = models.JSONField(null=True, blank=True, help_text="Its code and parameters.")
    outcome = models.CharField(max_length=20, choices=Outcome, blank=True, help_text="Empty until it ends.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Test {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("version-test", args=[self.pk])

    @property
    def sprt(self) -> Sprt:
        return Sprt(self.elo0, self.elo1, self.alpha, self.beta)

    @cached_property
    def score(self) -> Score:
        return Score.from_json(self.results)

    @property
    def evidence(self) -> Evidence:
        return self.sprt.weigh(self.score.deal_shares)
