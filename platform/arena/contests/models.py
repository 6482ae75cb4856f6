import hashlib
from collections.abc import Iterable
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.leagues.models import League, Notice
from arena.tournaments.models import Series, Tournament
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

    def copy_to(self, league: League, tournament: Tournament | None = None) -> None:
        """Gives a new league or tournament the same text, logo and conditions."""
        Page.objects.update_or_create(league=league, tournament=tournament, defaults=self.content)

    def copy_to_series(self, series: Series) -> None:
        SeriesPage.objects.update_or_create(series=series, defaults=self.content)


class SeriesPage(PageContent):
    """What the pages of a series' coming dates say, except where one has been changed alone."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="pages")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["series"], name="one_page_for_a_series")]

    def __str__(self) -> str:
        return f"the page of {self.series}"


class PageManager(models.Manager["Page"]):
    def get_queryset(self) -> models.QuerySet["Page"]:
        return super().get_queryset().defer("logo")


class Page(PageContent):
    """A contest's own page. The contest is its tournament, or without one its league."""

    league = models.ForeignKey(League, models.CASCADE, related_name="pages")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="pages")
    own_fields = models.JSONField(default=list, help_text="The names of those that don't follow its series.")

    objects = PageManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tournament"], name="one_page_for_a_tournament"),
            models.UniqueConstraint(
                fields=["league"], condition=models.Q(tournament=None), name="one_page_for_a_league"
            ),
        ]

    def __str__(self) -> str:
        return f"the page of {self.name}"

    def get_absolute_url(self) -> str:
        return self.tournament.get_absolute_url() if self.tournament else self.path("about")

    def path(self, route: str, *arguments: int) -> str:
        """Gives the address of one of the routes that leagues and tournaments both have."""
        kind, key = ("tournament", self.tournament_id) if self.tournament_id else ("league", self.league.slug)
        return reverse(f"{kind}-{route}", args=[key, *arguments])

    @property
    def name(self) -> str:
        return (self.tournament or self.league).name

    @property
    def followed_series(self) -> Series | None:
        """The series whose page this one follows, until its tournament starts."""
        date = self.tournament
        return date.series if date and (date.is_scheduled or date.is_skipped) else None

    @property
    def logo_url(self) -> str:
        return self.logo_hash and f"{self.path('logo')}?{self.logo_hash}"

    @property
    def terms_hash(self) -> str:
        """Names today's wording, so that nobody accepts terms that changed while their page stood open."""
        return hashlib.sha256(self.terms.encode()).hexdigest()[:16]

    @property
    def has_conditions(self) -> bool:
        return bool(self.terms) or self.needs_approval

    def acceptance_by(self, user: User) -> "Acceptance | None":
        """Finds the person's acceptance of today's terms."""
        return Acceptance.objects.filter(user=user, wording__page=self, wording__text=self.terms).first()

    def awaits_approval_of(self, user: User) -> bool:
        """Says whether they must apply. A league's members need not, and a tournament's every entry must."""
        if not self.needs_approval:
            return False
        return bool(self.tournament_id) or not self.league.memberships.filter(user=user).exists()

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
            self.dismiss_call_for_answers()

    def dismiss_answers(self, bots: Iterable[Bot]) -> None:
        """Marks the answers to these bots' applications as read, since they no longer hold."""
        answers = [each.get_absolute_url() for each in self.applications.filter(bot__in=bots)]
        Notice.objects.filter(path__in=answers).update(read=True)

    def close_applications(self) -> None:
        """Ends the wait of those that are unanswered when the tournament starts or is cancelled."""
        if self.waiting.update(state=Application.State.UNANSWERED):
            self.dismiss_call_for_answers()

    def reopen_applications(self) -> None:
        self.applications.filter(state=Application.State.UNANSWERED).update(state=Application.State.WAITING)

    def dismiss_call_for_answers(self) -> None:
        """Marks the organisers' notice that applications are waiting as read, if none is."""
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
    """A person's wish to join a league, or to enter a bot in a tournament."""

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("an application", "waiting")
        APPROVED = "approved", pgettext_lazy("an application", "approved")
        DECLINED = "declined", pgettext_lazy("an application", "declined")
        UNANSWERED = "unanswered", pgettext_lazy("an application", "unanswered")

    page = models.ForeignKey(Page, models.CASCADE, related_name="applications")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    bot = models.ForeignKey(Bot, models.CASCADE, null=True, related_name="+", help_text="In a tournament.")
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
        """Whether its bot is in the tournament, or its person in the league."""
        if self.page.tournament:
            return self.page.tournament.entries.filter(bot=self.bot_id).exists()
        return self.page.league.memberships.filter(user=self.user_id).exists()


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
