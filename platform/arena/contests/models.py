import hashlib

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.leagues.models import League
from arena.tournaments.models import Tournament
from arena.web.refusal import Refusal

LONGEST_TEXT = 20_000
LONGEST_TITLE, LONGEST_ANNOUNCEMENT, LONGEST_MESSAGE = 120, 4000, 300


class PageManager(models.Manager["Page"]):
    def get_queryset(self) -> models.QuerySet["Page"]:
        return super().get_queryset().defer("logo")


class Page(models.Model):
    """A contest's own page. The contest is its tournament, or without one its league."""

    league = models.ForeignKey(League, models.CASCADE, related_name="pages")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="pages")
    text = models.TextField(blank=True, help_text="Markdown: rules, prizes, schedule.")
    terms = models.TextField(blank=True, help_text="Markdown. If there are any, entrants accept them first.")
    needs_approval = models.BooleanField(default=False, help_text="An organiser approves each entrant.")
    logo = models.BinaryField(default=b"", help_text="A PNG that the site made from the organiser's picture.")
    logo_hash = models.CharField(max_length=16, blank=True, help_text="Tells browsers of a new logo.")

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

    def awaits_approval_of(self, user: User, bot: Bot | None = None) -> bool:
        """A league approves people, and keeps its members. A tournament approves bots."""
        if not self.needs_approval:
            return False
        if self.tournament_id:
            return not self.applications.filter(bot=bot, state=Application.State.APPROVED).exists()
        return not self.league.memberships.filter(user=user).exists()

    def require_admitted(self, user: User, bot: Bot | None = None) -> None:
        """Refuses someone who has not met the conditions. Joining, uploading and entering all call it."""
        if not self.has_conditions or self.league.is_staffed_by(user):
            return
        if self.terms and not self.acceptance_by(user):
            message = gettext("First accept the terms of %(name)s, on this site's page %(path)s")
        elif self.awaits_approval_of(user, bot):
            message = gettext("%(name)s needs its organisers' approval. Apply on this site's page %(path)s")
        else:
            return
        path = self.path("entry")
        if not self.league.is_public and not self.league.memberships.filter(user=user).exists():
            path = self.league.invitation_path  # only a holder of the link gets this far
        raise Refusal(message % {"name": self.name, "path": path})

    def copy_to(self, league: League, tournament: Tournament | None = None) -> None:
        """Gives next year's league, or a series' next date, the same text, logo and conditions."""
        copied = ("text", "terms", "needs_approval", "logo", "logo_hash")
        Page.objects.update_or_create(
            league=league, tournament=tournament, defaults={name: getattr(self, name) for name in copied}
        )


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

    page = models.ForeignKey(Page, models.CASCADE, related_name="applications")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    bot = models.ForeignKey(Bot, models.CASCADE, null=True, related_name="+", help_text="In a tournament.")
    message = models.CharField(max_length=LONGEST_MESSAGE, blank=True, help_text="To the organisers.")
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    reason = models.CharField(max_length=LONGEST_MESSAGE, blank=True, help_text="Why it was declined.")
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


class Announcement(models.Model):
    page = models.ForeignKey(Page, models.CASCADE, related_name="announcements")
    title = models.CharField(max_length=LONGEST_TITLE)
    text = models.TextField(blank=True, help_text="Markdown.")
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return self.page.path("announcement", self.pk)
