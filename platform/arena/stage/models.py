from django.db import models
from django.utils import timezone

from arena.tournaments.models import Fixture, Horizon, Tournament


class Stage(models.Model):
    """What a tournament's projector shows, and with it the audience's phones."""

    class Scene(models.TextChoices):
        BOARD = "board"
        """The bracket or the standings."""
        PAIRING = "pairing"
        GAME = "game"
        RESULT = "result"
        PODIUM = "podium"

    tournament = models.OneToOneField(Tournament, models.CASCADE, primary_key=True, related_name="+")
    step = models.PositiveIntegerField(default=0, help_text="Rises with each click, so none counts twice.")
    scene = models.CharField(max_length=10, choices=Scene, default=Scene.BOARD)
    since = models.DateTimeField(default=timezone.now, help_text="A game's frames are timed from this.")
    fixture = models.ForeignKey(
        Fixture, models.SET_NULL, null=True, related_name="+", help_text="The one on show, or last shown."
    )
    rounds_shown = models.PositiveSmallIntegerField(default=0)
    fixtures_shown = models.JSONField(default=list, help_text="The ids of those shown in later rounds.")
    next_step_at = models.DateTimeField(
        null=True, db_index=True, help_text="While it runs unattended, when the site steps it on."
    )

    class Meta:
        db_table = "tournaments_stage"

    def __str__(self) -> str:
        return f"the stage of {self.tournament}"

    @property
    def is_unattended(self) -> bool:
        return self.next_step_at is not None

    @property
    def shown(self) -> Horizon:
        """The results that the stage has shown. While a tournament is hidden, these are the revealed ones."""
        if self.tournament.hidden:
            return self.tournament.revealed
        return Horizon(self.rounds_shown, tuple(self.fixtures_shown))
