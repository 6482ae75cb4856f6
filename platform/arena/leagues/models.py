from functools import cached_property

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from arena.accounts.models import User
from bots_sandbox.limits import MIB
from bots_sandbox.uploads import UploadLimits
from tablic.referee import Terms
from tablic.rules import Rules, rules_from_json
from tablic.seating import Seating

DEFAULT_SLUG = "basic"


def _limit(label: str, default: int, least: int, most: int) -> "models.PositiveIntegerField[int, int]":
    validators = [MinValueValidator(least), MaxValueValidator(most)]
    return models.PositiveIntegerField(
        label, default=default, validators=validators, help_text=f"{least:,} to {most:,}"
    )


class League(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=60)
    description = models.CharField(max_length=300, blank=True)
    is_default = models.BooleanField(default=False, help_text="Every organiser of the site organises it.")
    organisers = models.ManyToManyField(User, related_name="organised_leagues")

    rules_json = models.JSONField(help_text="The whole rule set, as in a record.")
    players = models.PositiveSmallIntegerField(default=2)
    teams = models.BooleanField(default=False)
    target = models.PositiveSmallIntegerField(default=Terms.target)

    move_ms = _limit("CPU time for a decision, in ms", Terms.move_ms, 1, 10_000)
    bank_ms = _limit("Spare CPU time for a game, in ms", Terms.bank_ms, 0, 120_000)
    start_ms = _limit("Time to start, in ms", Terms.start_ms, 1000, 120_000)
    idle_ms = _limit("Waiting in a game, in ms", Terms.idle_ms, 500, 120_000)
    memory_mib = _limit("Memory, in MiB", Terms.memory_mib, 128, 16_384)
    packed_mib = _limit("An upload's size, in MiB", UploadLimits.packed // MIB, 1, 100)
    unpacked_mib = _limit("Its size unpacked, in MiB", UploadLimits.unpacked // MIB, 1, 500)
    most_files = _limit("Its number of files", UploadLimits.files, 1, 10_000)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(players=4) | models.Q(players__in=(2, 3), teams=False),
                name="a_real_seating",
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("leaderboard", args=[self.slug])

    @cached_property
    def rules(self) -> Rules:
        return rules_from_json(self.rules_json)

    @property
    def seating(self) -> Seating:
        return Seating(self.players, self.teams)

    @property
    def upload_limits(self) -> UploadLimits:
        return UploadLimits(self.packed_mib * MIB, self.unpacked_mib * MIB, self.most_files)

    def terms(self, target: int | None = None) -> Terms:
        return Terms(
            self.rules,
            self.seating,
            target or self.target,
            move_ms=self.move_ms,
            bank_ms=self.bank_ms,
            start_ms=self.start_ms,
            idle_ms=self.idle_ms,
            memory_mib=self.memory_mib,
        )

    def is_organised_by(self, user: User | None) -> bool:
        if user is None:
            return False
        return (self.is_default and user.is_organiser) or self.organisers.filter(pk=user.pk).exists()
