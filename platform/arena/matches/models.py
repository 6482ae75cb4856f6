import secrets
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import pgettext, pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import Bot, Version
from arena.jobs.models import Job
from arena.leagues.models import League
from tablic.referee import Terms
from tablic.shuffle import seed_hash

if TYPE_CHECKING:
    from tablic.ratings.evidence import PairEvidence  # it loads NumPy


def new_seed() -> str:
    return secrets.token_hex(32)


class Batch(models.Model):
    """Many matches that are played for one purpose, and queued a few at a time."""

    league = models.ForeignKey(League, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, help_text="Of its matches. It names the planner that leads it.")
    cancelled = models.BooleanField(default=False)
    unqueued = models.PositiveIntegerField(default=0, help_text="The matches that it expects to queue yet.")
    wake_at = models.DateTimeField(
        null=True, default=timezone.now, db_index=True, help_text="When it is looked at next. None once over."
    )

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"Batch {self.pk}"


class Match(Job):
    class Kind(models.TextChoices):
        LADDER = "ladder", pgettext_lazy("kind of match", "Ladder")
        FRIENDLY = "friendly", pgettext_lazy("kind of match", "Friendly")
        CLOSING = "closing", pgettext_lazy("kind of match", "Closing")
        TOURNAMENT = "tournament", pgettext_lazy("kind of match", "Tournament")
        MILESTONE = "milestone", pgettext_lazy("kind of match", "Milestone")
        PRACTICE = "practice", pgettext_lazy("kind of match", "Practice")

    GRADED = (Kind.MILESTONE, Kind.PRACTICE)
    """These tell a student's grade, so they are for the bot's owners and the staff alone."""

    class Priority(models.IntegerChoices):
        SOMEONE_WAITS = 0
        SCHEDULED = 1
        BACKGROUND = 2
        BULK = 3

    league = models.ForeignKey(League, models.PROTECT, related_name="matches")
    kind = models.CharField(max_length=10, choices=Kind)
    rated = models.BooleanField(default=False, help_text="It counts for the league's ratings.")
    hidden = models.BooleanField(default=False, help_text="Only organisers see it, until they reveal it.")
    round = models.PositiveSmallIntegerField(null=True, help_text="Of its tournament.")
    priority = models.PositiveSmallIntegerField(choices=Priority, help_text="Lowest first.")
    requested_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="matches")
    seed = models.CharField(max_length=64, default=new_seed, help_text="Secret until the match has finished.")
    known_cards = models.BooleanField(default=False, help_text="It has the seed of an earlier match.")
    deals = models.PositiveIntegerField()
    extra_deals = models.PositiveSmallIntegerField(default=0, help_text="At most, while it is level.")
    extra_deals_played = models.PositiveSmallIntegerField(default=0)
    target = models.PositiveSmallIntegerField()
    move_ms = models.PositiveIntegerField(
        default=Terms.move_ms, help_text="The clock, as it was when the match was queued."
    )
    bank_ms = models.PositiveIntegerField(default=Terms.bank_ms)
    started_at = models.DateTimeField(null=True, help_text="Of the attempt that finished it.")
    games_played = models.PositiveIntegerField(default=0, help_text="By the attempt that is running.")
    draws = models.PositiveIntegerField(default=0, help_text="Games in which first place was shared.")
    record_path = models.CharField(max_length=200, blank=True, help_text="In the file store, once finished.")

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["league", "-id"]),
            models.Index(fields=["league", "status", "-id"]),
            models.Index(fields=["status", "priority", "id"]),
        ]

    def __str__(self) -> str:
        return f"Match {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])

    @property
    def is_finished(self) -> bool:
        return self.status == self.Status.FINISHED

    @property
    def has_own_totals(self) -> bool:
        """Whether its batch adds up its results by pairs, apart from the ladder's."""
        return self.kind == self.Kind.CLOSING

    @property
    def title(self) -> str:
        against = pgettext("between bots' names", "vs")
        return f" {against} ".join(each.version.bot.name for each in self.participants.all())

    @property
    def games(self) -> int:
        """Counts its games. Extra deals count only once it has finished."""
        return (self.deals + self.extra_deals_played) * len(self.league.seating.legs())

    @property
    def games_done(self) -> int:
        if self.is_finished:
            return self.games
        return self.games_played if self.status == self.Status.RUNNING else 0

    @property
    def terms(self) -> Terms:
        return replace(self.league.terms(self.target), move_ms=self.move_ms, bank_ms=self.bank_ms)

    @property
    def seed_hash(self) -> str:
        return seed_hash(self.seed)

    @property
    def public_seed(self) -> str | None:
        return self.seed if self.is_finished else None


class Participant(models.Model):
    """One bot in one match, in the version that was active when the match was queued."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="participants")
    position = models.PositiveSmallIntegerField(help_text="Its index in the record's `bots`.")
    version = models.ForeignKey(Version, models.PROTECT, related_name="participations")
    bot = models.ForeignKey(Bot, models.PROTECT, db_index=False, related_name="+", help_text="The version's.")
    wins = models.PositiveIntegerField(default=0)
    faults = models.PositiveIntegerField(default=0)
    points = models.PositiveIntegerField(default=0, help_text="The sum of its games' scores.")
    first_fault = models.TextField(blank=True, help_text="Explained for the author. Private.")
    first_fault_message = models.JSONField(null=True, blank=True, help_text="Its code and parameters.")
    log_path = models.CharField(max_length=200, blank=True, help_text="Empty if it printed nothing. Private.")
    log_removed = models.BooleanField(default=False, help_text="It made room for the bot's later logs.")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["match", "position"], name="one_bot_in_a_position")]
        indexes = [models.Index(fields=["bot", "-match"])]

    def __str__(self) -> str:
        return f"{self.version} in {self.match}"


class WithheldResult(models.Model):
    """A rated match that is hidden. Ratings would give it away, so it counts only once it is revealed."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True)
    pair_deals = models.JSONField(help_text="Rows of two positions, the first one's legs won, and deals.")
    evidence = models.JSONField(default=list, help_text="Rows of two positions, and their `PairEvidence`.")

    def __str__(self) -> str:
        return f"the withheld result of {self.match}"


class HeadToHead(models.Model):
    """All rated games between two versions, or all those of one batch."""

    league = models.ForeignKey(League, models.PROTECT, related_name="+")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="+")
    first = models.ForeignKey(Version, models.PROTECT, related_name="+")
    second = models.ForeignKey(Version, models.PROTECT, related_name="+")
    outcomes = models.JSONField(
        default=list, help_text="Item n counts the deals in which `first` won n half-games."
    )
    games = models.PositiveIntegerField(
        default=0, help_text="This and the next three follow from `outcomes`."
    )
    first_wins = models.FloatField(default=0, help_text="A shared place is half a win.")
    deals = models.PositiveIntegerField(default=0)
    squares = models.FloatField(default=0, help_text="The sum of the squares of `first`'s wins in each deal.")
    scored_games = models.PositiveIntegerField(default=0, help_text="Those of them whose points are counted.")
    scored_wins = models.FloatField(
        default=0, help_text="This and the next two are `first`'s, in those games."
    )
    soft_wins = models.FloatField(default=0)
    soft_squares = models.FloatField(default=0)

    FITTED = (
        *("first", "second", "games", "first_wins", "deals", "squares"),
        *("scored_games", "scored_wins", "soft_wins", "soft_squares"),
    )
    """The fields of `tablic.ratings.DealTotals`, in its order."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["first", "second"], condition=models.Q(batch=None), name="one_total_for_a_pair"
            ),
            models.UniqueConstraint(
                fields=["first", "second", "batch"], name="one_total_for_a_pair_in_a_batch"
            ),
            models.CheckConstraint(
                condition=models.Q(first__lt=models.F("second")), name="a_pair_is_ordered"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.first} against {self.second}"

    def add_deals(self, deals: Mapping[float, int], legs: int) -> None:
        """Adds deals to the totals. `deals` counts them by how many legs `first` won."""
        counts = self.outcomes or [0] * (2 * legs + 1)
        self.outcomes = [count + deals.get(halves / 2, 0) for halves, count in enumerate(counts)]
        self.deals = sum(self.outcomes)
        self.games = self.deals * legs
        self.first_wins = sum(halves / 2 * count for halves, count in enumerate(self.outcomes))
        self.squares = sum((halves / 2) ** 2 * count for halves, count in enumerate(self.outcomes))

    def add_points(self, evidence: "PairEvidence") -> None:
        """Adds what the points of some of its deals say about `first`."""
        self.scored_games += evidence.games
        self.scored_wins += evidence.wins
        self.soft_wins += evidence.soft_wins
        self.soft_squares += evidence.soft_squares

    def wins_of(self, version_id: int) -> float:
        return self.first_wins if version_id == self.first_id else self.games - self.first_wins

    def deal_shares(self, version_id: int) -> Counter[float]:
        """The deals, counted by the share of their legs that this version won."""
        counts = self.outcomes if version_id == self.first_id else self.outcomes[::-1]
        return Counter({halves / (len(counts) - 1): count for halves, count in enumerate(counts)})


class Statistics(models.Model):
    """Totals over a version's ladder games. With a partner, points and sweeps are the pair's."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True)
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    faults = models.PositiveIntegerField(default=0)
    rounds = models.PositiveBigIntegerField(default=0)
    points = models.PositiveBigIntegerField(default=0)
    sweeps = models.PositiveBigIntegerField(default=0)
    decisions = models.PositiveBigIntegerField(default=0)
    cpu_ms = models.FloatField(default=0)
    slowest_ms = models.FloatField(default=0)
    peak_memory_mib = models.FloatField(default=0)
    last_faulted = models.ForeignKey(Match, models.PROTECT, null=True, related_name="+")

    class Meta:
        verbose_name_plural = "statistics"

    def __str__(self) -> str:
        return f"the statistics of {self.version}"

    @property
    def points_a_round(self) -> float:
        return self.points / (self.rounds or 1)

    @property
    def sweeps_a_round(self) -> float:
        return self.sweeps / (self.rounds or 1)

    @property
    def ms_a_decision(self) -> float:
        return self.cpu_ms / (self.decisions or 1)

    @property
    def slowest_decision_ms(self) -> float:
        """Returns `slowest_ms`, or the mean if that is larger: it is rounded, and old totals lack faults."""
        return max(self.slowest_ms, self.ms_a_decision)
