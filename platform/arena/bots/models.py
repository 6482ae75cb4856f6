from datetime import datetime
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_noop, pgettext, pgettext_lazy

from arena.accounts.models import User
from arena.jobs.models import Job
from arena.leagues.models import League, new_invitation
from arena.translation.coded_messages import language_title, translated
from arena.web.text import search_text

HOUSE = "house"
ANCHOR = "greedy"
MAX_NAME_LENGTH = 40
MAX_DESCRIPTION_LENGTH = 1000
MAX_NOTE_LENGTH = 200
BENCHING_STREAK = 3
_HOUSE_GLOSSES = {
    "random": pgettext_lazy("house bot", "plays any legal move"),
    "greedy": pgettext_lazy("house bot", "takes the most it can"),
    "careful": pgettext_lazy("house bot", "minds your reply"),
    "expert": pgettext_lazy("house bot", "the strongest"),
}


def house_gloss(name: str) -> str:
    """Says in the reader's language how a house bot plays, since its name is an English word."""
    return str(_HOUSE_GLOSSES.get(name, ""))


class StoredProgram(models.Model):
    """A program in the file store: one zip, named by the digest of its files."""

    digest = models.CharField(max_length=64, primary_key=True)
    language = models.CharField(max_length=20)
    entry = models.TextField(help_text="The file that starts it.")
    size = models.PositiveBigIntegerField(help_text="Bytes, unpacked.")

    def __str__(self) -> str:
        return self.digest

    @property
    def path(self) -> str:
        return f"programs/{self.digest[:2]}/{self.digest}.zip"

    @property
    def language_title(self) -> str:
        return language_title(self.language)


def _team_bot_ids(user: User) -> frozenset[int]:
    if "teams" not in user.known_roles:
        user.known_roles["teams"] = frozenset(user.team_bots.values_list("pk", flat=True))
    found: frozenset[int] = user.known_roles["teams"]
    return found


class BotQuerySet(models.QuerySet["Bot"]):
    def competing(self) -> "BotQuerySet":
        return self.filter(active_version__isnull=False, retired=False, disqualified=False)

    def owned_by(self, user: User) -> "BotQuerySet":
        return self.filter(models.Q(owner=user) | models.Q(pk__in=_team_bot_ids(user)))


class Bot(models.Model):
    league = models.ForeignKey(League, models.PROTECT, related_name="bots")
    owner = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="bots", help_text="None for a house bot."
    )
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    active_version = models.OneToOneField(
        "Version", models.PROTECT, null=True, related_name="active_in", help_text="The one that plays."
    )
    search_text = models.TextField(help_text="Its name and its owner's, as a search compares them.")
    description = models.CharField(max_length=MAX_DESCRIPTION_LENGTH, blank=True, help_text="By its authors.")
    teammates = models.ManyToManyField(User, related_name="team_bots", help_text="They own it too.")
    team_invitation = models.CharField(max_length=40, unique=True, default=new_invitation)
    source_is_public = models.BooleanField(default=False)
    is_reference = models.BooleanField(
        default=False, help_text="The staff's own yardstick: it gets no grade and no trophy."
    )
    retired = models.BooleanField(default=False, help_text="It no longer plays. Its results still count.")
    returning = models.BooleanField(
        default=False, help_text="It leaves retirement if the version being checked passes."
    )
    disqualified = models.BooleanField(
        default=False, help_text="It no longer plays, and its results don't count."
    )
    disqualified_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = BotQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["league", "owner", "name"], name="one_bot_for_a_name"),
            models.UniqueConstraint(
                fields=["league", "name"], condition=models.Q(owner=None), name="one_house_bot_for_a_name"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if "search_text" in (kwargs.get("update_fields") or ["search_text"]):
            self.search_text = search_text(f"{self.name} {self.owner_name}")
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("bot", args=[self.pk])

    @property
    def owner_name(self) -> str:
        return self.owner.username if self.owner else HOUSE

    @property
    def shown_owner(self) -> str:
        return self.owner.username if self.owner else pgettext("owner", "house")

    @property
    def gloss(self) -> str:
        return house_gloss(self.name) if self.owner_id is None else ""

    @property
    def is_anchor(self) -> bool:
        return self.owner_id is None and self.name == ANCHOR

    def version_id_for(self, planned_at: datetime) -> int | None:
        """Finds the version that plays in an event which was planned then.

        That is the active one, unless an upgrade has since given a house bot a new version.
        """
        if self.owner_id is not None or self.active_version_id is None:
            return self.active_version_id
        versions = self.versions.filter(pk__lte=self.active_version_id).values_list("pk", flat=True)
        return versions.filter(created_at__lte=planned_at).last() or versions.first()

    def is_owned_by(self, user: User | None) -> bool:
        return user is not None and (user.pk == self.owner_id or self.pk in _team_bot_ids(user))


class BotEvent(models.Model):
    """A change of a bot's team, or of whether it is retired. `bots.ownership` reads the past from these."""

    class Kind(models.TextChoices):
        JOINED = "joined"
        LEFT = "left"
        RETIRED = "retired"
        RETURNED = "returned"
        SUSPENDED = "suspended"
        """Taken off the ladder while the league is closed to its owners.

        Deadlines don't count it as retired.
        """

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="history")
    kind = models.CharField(max_length=10, choices=Kind)
    user = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", help_text="Who joined or left."
    )
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.kind}: {self.bot}"


class VersionQuerySet(models.QuerySet["Version"]):
    def newly_benched(self) -> "VersionQuerySet":
        """Selects the benched versions whose owners have not uploaded or chosen a working one since."""
        return self.filter(
            faulty_streak__gte=BENCHING_STREAK, chosen_at__gte=models.F("bot__active_version__chosen_at")
        )


class Version(models.Model):
    class Status(models.TextChoices):
        CHECKING = "checking"
        READY = "ready"
        REJECTED = "rejected"

    bot = models.ForeignKey(Bot, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField(help_text="From 1, within its bot.")
    house_number = models.PositiveIntegerField(
        null=True, help_text="For a house bot, its number in tablic.house.HOUSE_VERSIONS."
    )
    source = models.ForeignKey(StoredProgram, models.PROTECT, related_name="+", help_text="As uploaded.")
    built = models.ForeignKey(
        StoredProgram, models.PROTECT, null=True, related_name="+", help_text="What runs."
    )
    status = models.CharField(max_length=10, choices=Status, default=Status.CHECKING)
    faulty_streak = models.PositiveSmallIntegerField(
        default=0, help_text="Ladder matches in a row, mostly lost by faults."
    )
    copy_of = models.CharField(
        max_length=MAX_NAME_LENGTH,
        blank=True,
        help_text="The house or reference bot that it copies. For staff.",
    )
    by_staff = models.BooleanField(default=False, help_text="All its owners were staff when it arrived.")
    error = models.TextField(blank=True, help_text="Why it was rejected. Private.")
    error_message = models.JSONField(null=True, blank=True, help_text="The code and parameters of `error`.")
    as_sent = models.JSONField(
        null=True, blank=True, help_text="A lone file's `name`, and the paths that were `left_out`. Private."
    )
    description = models.JSONField(
        null=True, blank=True, help_text="What the check took it for, as a coded message. Private."
    )
    note = models.CharField(
        max_length=MAX_NOTE_LENGTH,
        blank=True,
        help_text="What its authors changed. As private as its source.",
    )
    created_at = models.DateTimeField(default=timezone.now)
    predecessor = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The one whose place it first took.",
    )
    chosen_at = models.DateTimeField(
        default=timezone.now, help_text="The ready version chosen last is active."
    )

    objects = VersionQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["bot", "number"], name="one_version_for_a_number"),
            models.UniqueConstraint(fields=["bot", "source"], name="one_version_for_a_program"),
            models.CheckConstraint(
                condition=~models.Q(status="ready", built=None), name="a_ready_version_is_built"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.bot} v{self.number}"

    @property
    def status_word(self) -> str:
        return {
            "checking": pgettext("version", "checking"),
            "ready": pgettext("version", "ready"),
            "rejected": pgettext("version", "rejected"),
        }[self.status]

    @property
    def shown_error(self) -> str:
        """Why it was rejected, in the active language."""
        return translated(self.error_message, self.error)

    @property
    def shown_description(self) -> str:
        """Names its entry, the language's version and what was left out. Empty until it is checked."""
        return translated(self.description) if self.description else ""

    @property
    def benched(self) -> bool:
        """Says whether it has faulted so often that the ladder no longer plays it."""
        return self.faulty_streak >= BENCHING_STREAK


class Upload(models.Model):
    """One arrival of a version's file. Deadlines are checked against these."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="uploads")
    received_at = models.DateTimeField(default=timezone.now, help_text="Stamped under the bot's lock.")
    sha256 = models.CharField(max_length=64, help_text="Of the file as it was sent.")
    sent_by = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", help_text="It counts against their quota."
    )

    def __str__(self) -> str:
        return f"an upload of {self.version}"


class Check(Job):
    version = models.ForeignKey(Version, models.PROTECT, related_name="checks")
    requested_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Check {self.pk}"

    def after_failing(self) -> None:
        error = gettext_noop("The site failed to check this version; it is not your fault. Upload it again.")
        unchecked = Version.objects.filter(pk=self.version_id, status=Version.Status.CHECKING)
        unchecked.update(status=Version.Status.REJECTED, error=error)
