import hashlib
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.contests.kinds import CONTEST_KINDS, Contest, as_contest
from arena.leagues.models import League, Notice
from arena.web.refusal import Refusal

MAX_TEXT_LENGTH = 20_000
MAX_TITLE_LENGTH, MAX_ANNOUNCEMENT_LENGTH, MAX_MESSAGE_LENGTH = 120, 4000, 300


class PageContent(models.Model):
    """What organisers write on a contest's page."""

    text = models.TextField(blank=True, help_text="Markdown: rules, prizes, schedule.")
    terms = models.TextField(blank=True, help_text="Markdown. If there are any, entrants accept them first.")
    needs_approval = models.BooleanField(default=False, help_text="An organiser approves each entrant.")
    logo = models.BinaryField(default=b"", help_text="A PNG that the site made from the organiser's picture.")
    logo_hash = models.CharField(max_length=16, blank=True, help_text="Tells browsers of a new logo.")

    class Meta:
        abstract = True

    @property
    def content(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in PageContent._meta.fields}

    def copy_to(self, row: models.Model) -> None:
        """Gives a new contest the same text, logo and conditions."""
        Page.objects.update_or_create(**page_key(as_contest(row)), defaults=self.content)


def page_key(contest: Contest) -> dict[str, Any]:
    """Gives the fields that name a contest's page."""
    return {"league_id": contest.league.pk, "kind": contest.kind, "contest_id": contest.row.pk}


class PageManager(models.Manager["Page"]):
    def get_queryset(self) -> models.QuerySet["Page"]:
        return super().get_queryset().defer("logo")


class Page(PageContent):
    """A contest's own page."""

    league = models.ForeignKey(League, models.CASCADE, related_name="pages")
    kind = models.CharField(max_length=20, help_text="One of CONTEST_KINDS.")
    contest_id = models.PositiveBigIntegerField(help_text="The id of its row in that kind's model.")
    own_fields = models.JSONField(default=list, help_text="The names of those that don't follow its series.")

    objects = PageManager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "contest_id"], name="one_page_for_a_contest")]

    def __str__(self) -> str:
        return f"the page of {self.name}"

    def get_absolute_url(self) -> str:
        return self.contest.url

    @cached_property
    def contest(self) -> Contest:
        return next(each for each in CONTEST_KINDS if each.kind == self.kind).of_page(self)

    def attach(self, contest: Contest) -> "Page":
        """Sets the page's contest to one that the caller has already loaded, which saves a query."""
        self.league, self.contest = contest.league, contest
        return self

    def path(self, route: str, *arguments: int) -> str:
        """Gives the address of one of the routes that every contest has."""
        return reverse(f"{self.kind}-{route}", args=[self.contest.key, *arguments])

    @property
    def name(self) -> str:
        return str(self.contest.row.name)

    @property
    def logo_url(self) -> str:
        return self.logo_hash and f"{self.path('logo')}?{self.logo_hash}"

    @property
    def terms_hash(self) -> str:
        """A hash of the current terms, so that nobody accepts terms that changed after they read them."""
        return hashlib.sha256(self.terms.encode()).hexdigest()[:16]

    @property
    def has_conditions(self) -> bool:
        return bool(self.terms) or self.needs_approval

    def acceptance_by(self, user: User) -> "Acceptance | None":
        """Finds the person's acceptance of today's terms."""
        return Acceptance.objects.filter(user=user, wording__page=self, wording__text=self.terms).first()

    def awaits_approval_of(self, user: User) -> bool:
        """Says whether the user needs approval.

        A person is approved once; each bot needs its own approval.
        """
        if not self.needs_approval:
            return False
        return self.contest.takes_bots or not self.contest.has_entrant(user.pk, None)

    def require_admitted(self, user: User) -> None:
        """Refuses someone who has not met the conditions. Joining, uploading and entering all call it."""
        if not self.has_conditions or self.league.is_staffed_by(user):
            return
        if self.terms and not self.acceptance_by(user):
            message = gettext("First accept the terms of %(name)s, on this site's page %(path)s")
        elif self.awaits_approval_of(user):
            message = gettext("%(name)s needs its organisers' approval. Apply on this site's page %(path)s")
        else:
            return
        path = self.path("entry")
        if not self.league.is_public and not self.league.memberships.filter(user=user).exists():
            path = self.league.invitation_path  # only a holder of the link gets this far
        raise Refusal(message % {"name": self.name, "path": path})

    @property
    def waiting(self) -> models.QuerySet["Application"]:
        return self.applications.filter(state=Application.State.WAITING)

    def waiting_bots(self) -> models.QuerySet[Bot]:
        return Bot.objects.filter(pk__in=self.waiting.values("bot"))

    def note_entered(self, bots: Iterable[Bot]) -> None:
        """Counts these bots' applications as approved, whichever way they have been entered."""
        unapproved = self.applications.filter(bot__in=bots).exclude(state=Application.State.APPROVED)
        if unapproved.update(state=Application.State.APPROVED, reason="", decided_at=timezone.now()):
            self.dismiss_answers(bots)
            self.dismiss_waiting_notice()

    def dismiss_answers(self, bots: Iterable[Bot]) -> None:
        """Marks the answers to these bots' applications as read, since they no longer hold."""
        answers = [each.get_absolute_url() for each in self.applications.filter(bot__in=bots)]
        Notice.objects.filter(path__in=answers).update(read=True)

    def close_applications(self) -> None:
        """Marks the waiting applications as unanswered, when the contest starts or is cancelled."""
        if self.waiting.update(state=Application.State.UNANSWERED):
            self.dismiss_waiting_notice()

    def reopen_applications(self) -> None:
        self.applications.filter(state=Application.State.UNANSWERED).update(state=Application.State.WAITING)

    def dismiss_waiting_notice(self) -> None:
        """Marks the organisers' notice of waiting applications as read, once none is waiting."""
        if not self.waiting.exists():
            Notice.objects.filter(path=self.path("applications")).update(read=True)


class Wording(models.Model):
    """A contest's terms as they stood when someone accepted them. It never changes."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="wordings")
    text = models.TextField()

    def __str__(self) -> str:
        return f"wording {self.pk} of {self.page}"


class Acceptance(models.Model):
    wording = models.ForeignKey(Wording, models.CASCADE, related_name="acceptances")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["wording", "user"], name="accepted_once")]

    def __str__(self) -> str:
        return f"{self.user} accepted {self.wording}"


class Application(models.Model):
    """A person's request to enter a contest, in person or with a bot."""

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("an application", "waiting")
        APPROVED = "approved", pgettext_lazy("an application", "approved")
        DECLINED = "declined", pgettext_lazy("an application", "declined")
        UNANSWERED = "unanswered", pgettext_lazy("an application", "unanswered")

    page = models.ForeignKey(Page, models.CASCADE, related_name="applications")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    bot = models.ForeignKey(
        Bot, models.CASCADE, null=True, related_name="+", help_text="If the contest takes bots."
    )
    message = models.CharField(max_length=MAX_MESSAGE_LENGTH, blank=True, help_text="To the organisers.")
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    reason = models.CharField(max_length=MAX_MESSAGE_LENGTH, blank=True, help_text="Why it was declined.")
    decided_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["page", "bot"], name="a_bot_applies_once"),
            models.UniqueConstraint(
                fields=["page", "user"], condition=models.Q(bot=None), name="a_person_applies_once"
            ),
        ]

    def __str__(self) -> str:
        return f"application {self.pk} by {self.user}"

    def get_absolute_url(self) -> str:
        return reverse("application", args=[self.pk])

    @property
    def is_in(self) -> bool:
        return self.page.contest.has_entrant(self.user_id, self.bot_id)


class Announcement(models.Model):
    page = models.ForeignKey(Page, models.CASCADE, related_name="announcements")
    title = models.CharField(max_length=MAX_TITLE_LENGTH)
    text = models.TextField(blank=True, help_text="Markdown.")
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return self.page.path("announcement", self.pk)
