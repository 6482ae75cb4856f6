import secrets
from functools import cached_property
from typing import TYPE_CHECKING

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import get_format
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from arena.accounts.models import User
from arena.translation.coded_messages import translated
from bots_sandbox.limits import MIB
from bots_sandbox.uploads import UploadLimits
from tablic.referee import Terms
from tablic.rules import Rules, rules_from_json
from tablic.seating import Seating

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

DEFAULT_SLUG = "basic"
CLOCKS = {
    "standard": {"move_ms": Terms.move_ms, "bank_ms": Terms.bank_ms},
    "quick": {"move_ms": 10, "bank_ms": 500},
}
_RULES_TITLES = {
    "basic": pgettext_lazy("rules", "basic"),
    "classic": pgettext_lazy("rules", "classic"),
    "custom": pgettext_lazy("rules", "custom"),
}

MAX_REASON_LENGTH = 300


def new_invitation() -> str:
    return secrets.token_urlsafe(18)


def _span(least: int, most: int) -> str:
    low, high = (f"{each:,}".replace(",", get_format("THOUSAND_SEPARATOR")) for each in (least, most))
    return _("%(low)s to %(high)s") % {"low": low, "high": high}


def _limit(
    label: "StrOrPromise", default: int, least: int, most: int
) -> "models.PositiveIntegerField[int, int]":
    validators = [MinValueValidator(least), MaxValueValidator(most)]
    return models.PositiveIntegerField(
        label, default=default, validators=validators, help_text=lazy(_span, str)(least, most)
    )


class League(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=60)
    description = models.CharField(max_length=300, blank=True)
    is_default = models.BooleanField(default=False, help_text="Every organiser of the site organises it.")
    is_public = models.BooleanField(
        _("Public"), default=True, help_text=_("Anyone can see it and enter. Otherwise, only those invited.")
    )
    invitation = models.CharField(
        max_length=40, unique=True, default=new_invitation, help_text="The link's secret."
    )
    assistant_invitation = models.CharField(
        max_length=40, blank=True, db_index=True, help_text="The secret of a link that makes one assistant."
    )
    uploads_frozen = models.BooleanField(
        _("Freeze uploads"),
        default=False,
        help_text=_("No new versions, and no change of the one that plays."),
    )
    leaderboard_hidden = models.BooleanField(
        _("Hide the leaderboard"),
        default=False,
        help_text=_("Members see no ratings, and only their own bots' matches."),
    )
    languages = models.JSONField(default=list, blank=True, help_text="The languages allowed; empty for all.")
    house_bots_left_out = models.JSONField(default=list, blank=True, help_text="Their names.")
    refuses_copies = models.BooleanField(
        _("Refuse copies of house and reference bots"),
        default=True,
        help_text=_("Otherwise such copies play, and are marked for the staff."),
    )
    is_course = models.BooleanField(default=False, help_text="It has had a class list or something graded.")
    roster_only = models.BooleanField(default=False, help_text="Only those on its class list can join.")
    is_rehearsal = models.BooleanField(
        default=False, help_text="Its students are made up, so it sends no mail, webhook or grade."
    )
    archived_at = models.DateTimeField(null=True, blank=True, help_text="From then on it is read-only.")
    deleted_at = models.DateTimeField(
        null=True, blank=True, help_text="Nobody sees it, and upkeep clears it."
    )

    rules_json = models.JSONField(help_text="The whole rule set, as in a record.")
    players = models.PositiveSmallIntegerField(default=2)
    teams = models.BooleanField(default=False)
    target = models.PositiveSmallIntegerField(default=Terms.target)

    move_ms = _limit(_("CPU time for a decision, in ms"), Terms.move_ms, 1, 10_000)
    bank_ms = _limit(_("Spare CPU time for a game, in ms"), Terms.bank_ms, 0, 120_000)
    start_ms = _limit(_("Time to start, in ms"), Terms.start_ms, 1000, 120_000)
    idle_ms = _limit(_("Waiting in a game, in ms"), Terms.idle_ms, 500, 120_000)
    memory_mib = _limit(_("Memory, in MiB"), Terms.memory_mib, 128, 16_384)
    packed_mib = _limit(_("An upload's size, in MiB"), UploadLimits.packed // MIB, 1, 100)
    unpacked_mib = _limit(_("Its size unpacked, in MiB"), UploadLimits.unpacked // MIB, 1, 500)
    most_files = _limit(_("Its number of files"), UploadLimits.files, 1, 10_000)
    most_bots = _limit(_("Bots for each person"), 100, 1, 1000)
    uploads_an_hour = _limit(_("Uploads an hour for each person"), 300, 1, 1000)
    friendlies_an_hour = _limit(_("Friendly matches an hour for each person"), 300, 0, 1000)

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
    def rules_title(self) -> str:
        name = self.rules_json["name"]
        return str(_RULES_TITLES.get(name, name))

    @property
    def shown_description(self) -> str:
        """The description, translated for a default league and as written for any other."""
        return translated(self.description) if self.is_default else self.description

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

    @property
    def invitation_path(self) -> str:
        return reverse("join", args=[self.invitation])

    def allows(self, language: str) -> bool:
        return not self.languages or language in self.languages

    def is_organised_by(self, user: User | None) -> bool:
        return user is not None and (
            (self.is_default and user.is_organiser) or self.pk in organised_league_ids(user)
        )

    def is_staffed_by(self, user: User | None) -> bool:
        """Says whether the user is one of its organisers or assistants."""
        return user is not None and (self.is_organised_by(user) or self.pk in staffed_league_ids(user))

    def is_owned_by(self, user: User | None) -> bool:
        return self.is_organised_by(user) and self.memberships.filter(user=user, is_owner=True).exists()

    def shows_ratings_to(self, user: User | None) -> bool:
        return not self.leaderboard_hidden or self.is_staffed_by(user)


class Role(models.TextChoices):
    PLAYER = "player", pgettext_lazy("role", "player")
    ASSISTANT = "assistant", pgettext_lazy("role", "assistant")
    ORGANISER = "organiser", pgettext_lazy("role", "organiser")
    OWNER = "owner", pgettext_lazy("role", "owner")


class Membership(models.Model):
    league = models.ForeignKey(League, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    is_organiser = models.BooleanField(default=False)
    is_assistant = models.BooleanField(default=False, help_text="Reads sources, grades and extends.")
    is_owner = models.BooleanField(default=False, help_text="The organiser whom no other can remove.")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["league", "user"], name="a_member_once"),
            models.UniqueConstraint(fields=["league"], condition=models.Q(is_owner=True), name="one_owner"),
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.league}"

    @property
    def role(self) -> Role:
        if self.is_organiser:
            return Role.OWNER if self.is_owner else Role.ORGANISER
        return Role.ASSISTANT if self.is_assistant else Role.PLAYER


class Revision(models.Model):
    """A counter that rises whenever the leaderboard needs updating: on a result, or a change of which bots
    play.
    """

    league = models.OneToOneField(League, models.CASCADE, primary_key=True)
    number = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"revision {self.number} of {self.league}"


class LogLine(models.Model):
    """One logged action in a league: in the staff log, or in the public log of a page."""

    league = models.ForeignKey(League, models.CASCADE, related_name="log_lines")
    page = models.CharField(
        max_length=200,
        blank=True,
        db_index=True,
        help_text="The path of the page. Empty for the staff's log.",
    )
    round = models.PositiveSmallIntegerField(default=0, help_text="It stays hidden as long as this round.")
    at = models.DateTimeField(default=timezone.now)
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", help_text="None for the site.")
    about = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    text = models.JSONField(help_text="A phrase.")
    reason = models.CharField(max_length=MAX_REASON_LENGTH, blank=True)
    link = models.CharField(
        max_length=200, blank=True, help_text="The path of what it is about, such as a bot."
    )

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"line {self.pk} of the log of {self.league}"


class AnnouncedDeadline(models.Model):
    """Marks a deadline whose event has been emitted."""

    kind = models.CharField(max_length=40, help_text="What has the deadline, such as a tournament.")
    row = models.PositiveBigIntegerField(help_text="Its id.")
    at = models.DateTimeField()
    was_dropped = models.BooleanField(
        default=False, help_text="A message about it never left, so it is emitted again if it returns."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["kind", "row", "at"], name="a_deadline_announced_once")
        ]

    def __str__(self) -> str:
        return f"the deadline of {self.kind} {self.row}"


class NoticeChoices(models.Model):
    """Which kinds of notice a person gets, and how. Without a row, they get all, also by mail."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    muted = models.JSONField(default=list, help_text="The kinds of news that they don't get at all.")
    unmailed = models.JSONField(default=list, help_text="The kinds that they get only on the site.")
    digest_only = models.BooleanField(default=False, help_text="All their mail waits for the digest.")

    class Meta:
        verbose_name_plural = "notice choices"

    def __str__(self) -> str:
        return f"the notice choices of {self.user}"

    def is_mailed(self, kind: str) -> bool:
        return kind not in self.muted and kind not in self.unmailed


class Digest(models.Model):
    """One mail with several notices. The row stays for a day after it is sent, and so holds back the next."""

    user = models.OneToOneField(User, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    tried_at = models.DateTimeField(default=timezone.now, help_text="When it was last sent, or tried.")
    mail_at = models.DateTimeField(
        null=True, default=timezone.now, db_index=True, help_text="The next try. None once it is sent."
    )

    def __str__(self) -> str:
        return f"digest {self.pk} for {self.user}"


class Notice(models.Model):
    """Something that one person is told, on the site and by e-mail."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    league = models.ForeignKey(League, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=40, default="general", help_text="The name of a `NoticeKind`.")
    title = models.CharField(max_length=200, help_text="The name of what it is about.")
    path = models.CharField(max_length=200, db_index=True, help_text="The page of what it is about.")
    text = models.JSONField(help_text="A phrase.")
    zone = models.CharField(max_length=60, default="UTC", help_text="Of the times in its mail.")
    created_at = models.DateTimeField(default=timezone.now)
    read = models.BooleanField(default=False)
    lasting = models.BooleanField(default=False, help_text="It stays unread when its tournament ends.")
    mail_at = models.DateTimeField(
        null=True, default=timezone.now, db_index=True, help_text="The next try. None once it is sent."
    )
    awaits_digest = models.BooleanField(default=False)
    digest = models.ForeignKey(Digest, models.SET_NULL, null=True, related_name="notices")

    class Meta:
        ordering = ["-id"]
        indexes = [
            models.Index(
                fields=["created_at"], condition=models.Q(awaits_digest=True), name="awaiting_a_digest"
            )
        ]

    def __str__(self) -> str:
        return f"notice {self.pk} for {self.user}"


def organised_league_ids(user: User) -> list[int]:
    return [league for league, is_organiser in _staff_roles(user).items() if is_organiser]


def staffed_league_ids(user: User) -> list[int]:
    """Lists the leagues in which they are an organiser or an assistant."""
    return list(_staff_roles(user))


def _staff_roles(user: User) -> dict[int, bool]:
    if "staff" not in user.known_roles:
        roles = user.memberships.filter(models.Q(is_organiser=True) | models.Q(is_assistant=True))
        user.known_roles["staff"] = dict(roles.values_list("league", "is_organiser"))
    found: dict[int, bool] = user.known_roles["staff"]
    return found
