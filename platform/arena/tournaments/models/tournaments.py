from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext, pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import HOUSE, Bot, Version
from arena.contests.models import Page
from arena.leagues.models import Notice
from arena.matches.models import Batch
from arena.series.models import MAX_NAME_LENGTH, Repeatable
from tablic.game import MAX_TARGET
from tablic.referee import Terms
from tablic.tournament.formats import Format
from tablic.tournament.formats.system import System
from tablic.tournament.plan import EDITION, MAX_ENTRANTS, Plan

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

KIND = "tournament"
"""Its name among the kinds of contest, and among the kinds of date."""
MAX_DEALS = 200
SHARED_SETTINGS = (
    *("name", "format", "cycles", "rounds", "playoff", "third_place", "deals", "target", "move_ms"),
    *("bank_ms", "rated", "hidden", "round_gap", "entry", "entries_each", "top", "house_bots"),
    *("categories", "given_categories"),
)
"""The fields that a series shares with its dates. One date may override them."""
_MAX_FIXTURES_RANKED_AT_ONCE = 500
"""With more fixtures than this, the standings are recomputed with pauses."""


def _between(least: int, most: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


def format_choices() -> list[tuple[str, "StrOrPromise"]]:
    return [(each.value, _(each.system.title)) for each in Format]


LAST_EXTENSION: dict[str, models.Aggregate] = {"last_extension": models.Max("entries__extended_to")}
"""Annotate a list of tournaments with this, to spare a query for each row."""


class Tournament(Repeatable):
    """A scheduled competition in a league. Its row is the lock for everything in it."""

    class Status(models.TextChoices):
        SCHEDULED = "scheduled", pgettext_lazy("a tournament", "scheduled")
        RUNNING = "running", pgettext_lazy("a tournament", "running")
        PAUSED = "paused", pgettext_lazy("a tournament", "paused")
        FINISHED = "finished", pgettext_lazy("a tournament", "finished")
        CANCELLED = "cancelled", pgettext_lazy("a tournament", "cancelled")

    class Admission(models.TextChoices):
        SIGN_UP = "sign_up", _("Owners enter their bots")
        LIST = "list", _("The organisers choose the bots")
        TOP = "top", _("The top of the leaderboard")

    LIVE = (Status.RUNNING, Status.PAUSED)
    UNFINISHED = (Status.SCHEDULED, *LIVE)

    name = models.CharField(max_length=MAX_NAME_LENGTH)
    status = models.CharField(max_length=10, choices=Status, default=Status.SCHEDULED, db_index=True)

    format = models.CharField(max_length=20, choices=format_choices)
    cycles = models.PositiveSmallIntegerField(
        default=1, validators=_between(1, 2), help_text="2 for a double round robin."
    )
    rounds = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=_between(1, MAX_ENTRANTS),
        help_text="Of a Swiss. If left out, enough that only one entrant can win them all.",
    )
    playoff = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=_between(2, MAX_ENTRANTS),
        help_text="How many go on from a round robin or a Swiss to a knockout.",
    )
    third_place = models.BooleanField(default=False, help_text="The semifinals' losers play each other.")
    deals = models.PositiveSmallIntegerField(validators=_between(1, MAX_DEALS), help_text="In each match.")
    target = models.PositiveSmallIntegerField(validators=_between(1, MAX_TARGET))
    move_ms = models.PositiveIntegerField(validators=_between(1, 10_000))
    bank_ms = models.PositiveIntegerField(validators=_between(0, 120_000))
    rated = models.BooleanField(default=False, help_text="Its games count for the league's ratings.")
    hidden = models.BooleanField(default=False, help_text="Results are secret until they are revealed.")
    revealed_rounds = models.PositiveSmallIntegerField(default=0, help_text="Matters while it is hidden.")
    revealed_fixtures = models.JSONField(default=list, help_text="The ids of those revealed in later rounds.")

    deadline = models.DateTimeField(help_text="For entries and for versions. The start, if left out.")
    round_gap = models.PositiveIntegerField(
        default=0, validators=_between(0, 60 * 24 * 60), help_text="Minutes from a round's end to the next."
    )
    round_times = models.JSONField(default=list, help_text="The earliest starts of rounds 2, 3 and so on.")

    entry = models.CharField(max_length=10, choices=Admission, default=Admission.SIGN_UP)
    entries_each = models.PositiveSmallIntegerField(
        default=1, validators=_between(1, MAX_ENTRANTS), help_text="Bots that one person may enter."
    )
    top = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=_between(2, MAX_ENTRANTS), help_text="How many of the best enter."
    )
    house_bots = models.BooleanField(default=True, help_text="They can be among those best.")
    categories = models.JSONField(default=list, help_text="The prize categories that entrants may choose.")
    given_categories = models.JSONField(default=list, help_text="Those that only the organisers give.")
    withdrawn_marks = models.JSONField(
        default=dict, help_text="By bot: the `Marks` of an entry removed before the start."
    )
    entries_closed = models.BooleanField(default=False, help_text="The deadline has been acted on.")

    batch = models.OneToOneField(
        Batch, models.PROTECT, null=True, help_text="Its matches, from the start on."
    )
    size = models.PositiveSmallIntegerField(default=0, help_text="The entrants that started.")
    rounds_paired = models.PositiveSmallIntegerField(default=0, help_text="Of the round robin or the Swiss.")
    knockout_order = models.JSONField(null=True, help_text="The knockout's entrants, in its own seeding.")
    edition = models.PositiveSmallIntegerField(default=EDITION, help_text="Of the ranking rules.")
    needs_publishing = models.BooleanField(
        default=False,
        db_index=True,
        help_text="Its matches or ranks have yet to follow a reveal or a result.",
    )
    announced_rounds = models.PositiveSmallIntegerField(default=0, help_text="Their events are emitted.")
    warned = models.BooleanField(default=False, help_text="The organisers know that it is blocked.")
    why_cancelled = models.JSONField(null=True, help_text="A phrase.")
    revision = models.PositiveIntegerField(default=1, help_text="Rises with whatever its pages show.")
    logged = models.PositiveIntegerField(default=0, help_text="Rises with each line of its log.")
    ranked_revision = models.PositiveIntegerField(default=0, help_text="That of its stored standings.")
    rank_after = models.DateTimeField(null=True, help_text="Until then, new results wait to be ranked.")
    created_at = models.DateTimeField(
        default=timezone.now, help_text="A house bot plays with its version of that time."
    )
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(deadline__lte=models.F("starts_at")), name="entries_close_by_the_start"
            ),
            models.UniqueConstraint(fields=["series", "date_number"], name="one_tournament_for_a_date"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.pk])

    @property
    def shared_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SHARED_SETTINGS}

    @property
    def times(self) -> list[datetime]:
        return [self.starts_at, self.deadline, *self.later_round_times]

    @staticmethod
    def time_fields(times: Sequence[datetime]) -> dict[str, Any]:
        start, deadline, *rounds = times
        return {
            "starts_at": start,
            "deadline": deadline,
            "round_times": [each.isoformat() for each in rounds],
        }

    @property
    def pages(self) -> models.QuerySet[Page]:
        """Its contest's page, if one is stored."""
        return Page.objects.filter(kind=KIND, contest_id=self.pk)

    @property
    def terms(self) -> Terms:
        return replace(self.league.terms(self.target), move_ms=self.move_ms, bank_ms=self.bank_ms)

    @property
    def plan(self) -> Plan:
        return self.plan_for(self.size)

    def plan_for(self, size: int) -> Plan:
        sides, swiss_rounds, playoff = self.league.seating.sides, self.rounds or 0, self.playoff or 0
        return Plan(
            Format(self.format),
            size,
            sides,
            self.cycles,
            swiss_rounds,
            playoff,
            self.third_place,
            self.edition,
        ).fitted()

    @cached_property
    def last_extension(self) -> datetime | None:
        """The end of the latest extended deadline."""
        last: datetime | None = self.entries.aggregate(last=models.Max("extended_to"))["last"]
        return last

    @property
    def expected_start(self) -> datetime:
        """The scheduled start, or the end of an extended deadline that it waits for."""
        return max(self.starts_at, self.last_extension or self.starts_at)

    @property
    def is_scheduled(self) -> bool:
        return self.status == self.Status.SCHEDULED

    @property
    def is_skipped(self) -> bool:
        is_ahead = self.status == self.Status.CANCELLED and not self.size and self.starts_at > timezone.now()
        return is_ahead and self.series is not None and not self.series.ended_at

    @property
    def is_paused(self) -> bool:
        return self.status == self.Status.PAUSED

    @property
    def is_live(self) -> bool:
        return self.status in self.LIVE

    @property
    def is_finished(self) -> bool:
        return self.status == self.Status.FINISHED

    @property
    def system(self) -> System:
        return Format(self.format).system

    @property
    def has_knockout(self) -> bool:
        return bool(self.playoff) or not self.system.has_group

    @property
    def all_categories(self) -> list[str]:
        return list(dict.fromkeys([*self.categories, *self.given_categories]))

    def categories_that_count(self, held: Collection[str], chosen: Collection[str]) -> list[str]:
        """Returns those of an entry's categories that count here. Its own choice must be an open one."""
        return [
            name
            for name in self.all_categories
            if name in held and (name in self.categories or name not in chosen)
        ]

    @property
    def later_round_times(self) -> list[datetime]:
        return [datetime.fromisoformat(each) for each in self.round_times]

    @property
    def times_paired(self) -> int:
        """How often pairings have been made: once for each round of a group, and once for a knockout."""
        return self.rounds_paired if self.knockout_order is None else self.rounds_paired + 1

    @property
    def notices(self) -> models.QuerySet[Notice]:
        return Notice.objects.filter(path=self.get_absolute_url())

    def hides(self, round_number: int) -> bool:
        return self.hidden and round_number > self.revealed_rounds

    @property
    def revealed(self) -> "Horizon":
        return Horizon(self.revealed_rounds, tuple(self.revealed_fixtures))

    @property
    def is_slow_to_rank(self) -> bool:
        return self.size * self.rounds_paired > 2 * _MAX_FIXTURES_RANKED_AT_ONCE


class Horizon(NamedTuple):
    """The extent of the known results: whole rounds, and single fixtures in later rounds."""

    rounds: int
    fixtures: tuple[int, ...] = ()

    def condition(self, prefix: str = "") -> models.Q:
        in_rounds = models.Q(**{f"{prefix}round__lte": self.rounds})
        return in_rounds | models.Q(**{f"{prefix}pk__in": self.fixtures}) if self.fixtures else in_rounds

    def covers(self, round_number: int, fixture_id: int) -> bool:
        return round_number <= self.rounds or fixture_id in self.fixtures


class Marks(NamedTuple):
    """The fields that an entry passes on to its bot's next one."""

    is_guest: bool = False
    categories: Sequence[str] = ()
    chosen_categories: Sequence[str] = ()


class Entry(models.Model):
    class State(models.TextChoices):
        ENTERED = "entered", pgettext_lazy("an entry", "entered")
        LEFT_OUT = "left_out", pgettext_lazy("an entry", "left out")
        WITHDRAWN = "withdrawn", pgettext_lazy("an entry", "withdrawn")
        DISQUALIFIED = "disqualified", pgettext_lazy("an entry", "disqualified")

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries")
    bot = models.ForeignKey(Bot, models.PROTECT, related_name="entries")
    state = models.CharField(max_length=12, choices=State, default=State.ENTERED)
    automatic = models.BooleanField(default=False, help_text="It came from the leaderboard.")
    pinned = models.ForeignKey(
        Version, models.PROTECT, null=True, related_name="+", help_text="It plays instead of the latest."
    )
    extended_to = models.DateTimeField(null=True, help_text="This entrant's own deadline.")
    version = models.ForeignKey(
        Version, models.PROTECT, null=True, related_name="+", help_text="Fixed at the start."
    )
    name_at_start = models.CharField(max_length=MAX_NAME_LENGTH, blank=True, help_text="The bot's.")
    owner_at_start = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    seeding_rank = models.PositiveSmallIntegerField(null=True, help_text="From 1, by rating at the start.")
    hand_seed = models.PositiveSmallIntegerField(null=True, help_text="Its seed, if an organiser set it.")
    is_guest = models.BooleanField(default=False, help_text="It plays outside the competition.")
    categories = models.JSONField(default=list, help_text="Only those that the tournament still has count.")
    chosen_categories = models.JSONField(
        default=list, help_text="Those of `categories` that its owners chose, and no organiser gave."
    )
    prizes = models.JSONField(default=list, help_text="The categories that it has won. Set with `rank`.")
    left_after = models.PositiveSmallIntegerField(
        null=True, help_text="The tournament's `times_paired` when it was withdrawn or disqualified."
    )
    disqualified_after = models.PositiveSmallIntegerField(null=True, help_text="The same, for the latter.")
    was_reference = models.BooleanField(default=False, help_text="At the end. Such a bot takes no place.")
    rank = models.PositiveSmallIntegerField(null=True, help_text="Set once the final result is public.")

    class Meta:
        ordering = ["seeding_rank", "id"]
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["tournament", "bot"], name="one_entry_for_a_bot"),
            models.UniqueConstraint(
                fields=["tournament", "seeding_rank"], name="one_entry_for_a_seeding_rank"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.bot} in {self.tournament}"

    @property
    def name(self) -> str:
        """The bot's name. From the tournament's start on, it is the name that the bot had then."""
        return self.name_at_start or self.bot.name

    @property
    def owner(self) -> User | None:
        return self.owner_at_start if self.name_at_start else self.bot.owner

    @property
    def owner_name(self) -> str:
        return self.owner.username if self.owner else HOUSE

    @property
    def shown_owner(self) -> str:
        return self.owner.username if self.owner else pgettext("owner", "house")

    @property
    def deadline(self) -> datetime:
        return max(self.tournament.deadline, self.extended_to or self.tournament.deadline)

    @property
    def current_categories(self) -> list[str]:
        return self.tournament.categories_that_count(self.categories, self.chosen_categories)

    @property
    def marks(self) -> Marks:
        return Marks(self.is_guest, self.categories, self.chosen_categories)

    def put_out(self, state: State) -> None:
        """Withdraws or disqualifies the entry, and records for the archive how far the pairing had got."""
        now = self.tournament.times_paired
        self.state, self.left_after = state, now if self.left_after is None else self.left_after
        self.disqualified_after = now if state == self.State.DISQUALIFIED else None
        self.save(update_fields=["state", "left_after", "disqualified_after"])
