from django.db import models

from arena.bots.models import Version
from arena.leagues.models import League

PROVISIONAL_GAMES = 200


class Ladder(models.Model):
    """Its row is the lock for choosing a league's matches and for storing its ratings."""

    league = models.OneToOneField(League, models.CASCADE, primary_key=True)
    fitted_games = models.PositiveBigIntegerField(default=0, help_text="The pair results behind the ratings.")

    def __str__(self) -> str:
        return f"the ladder of {self.league}"


class Rating(models.Model):
    """A copy of the latest fit. It can always be made again from the results."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True)
    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    elo = models.FloatField()
    low = models.FloatField(help_text="The low end of the 95% interval.")
    high = models.FloatField()
    games = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.version}: {self.elo:.0f}"

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2
