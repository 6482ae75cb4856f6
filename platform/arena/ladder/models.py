from django.db import models
from django.utils import timezone

from arena.bots.models import Bot, Version
from arena.ladder.pairing import FIRM_MARGIN
from arena.leagues.models import League


class Ladder(models.Model):
    """Its row is the lock for choosing a league's matches and for storing its ratings."""

    league = models.OneToOneField(League, models.CASCADE, primary_key=True)
    fitted_revision = models.PositiveBigIntegerField(
        default=0, help_text="Of the league, when it was last fitted."
    )
    storing_revision = models.PositiveBigIntegerField(
        default=0, help_text="Of the latest fit to store a row."
    )
    next_fit = models.DateTimeField(default=timezone.now, help_text="A slow fit is not repeated sooner.")
    rests_until = models.DateTimeField(default=timezone.now, help_text="Unless the league changes first.")
    rests_at_revision = models.PositiveBigIntegerField(default=0)
    neediest = models.JSONField(
        null=True, help_text="In a large league, the versions that most needed games at the last fit."
    )
    news_revision = models.PositiveBigIntegerField(default=0, help_text="Of the last fit searched for news.")
    next_news_at = models.DateTimeField(null=True, help_text="The next search waits until then.")

    def __str__(self) -> str:
        return f"the ladder of {self.league}"


class Rating(models.Model):
    """A copy of the latest fit."""

    version = models.OneToOneField(Version, models.CASCADE, primary_key=True)
    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    rank = models.PositiveIntegerField(
        null=True, help_text="None unless it is a competing bot's row of the leaderboard."
    )
    elo = models.FloatField()
    low = models.FloatField(help_text="The low end of the 95% interval.")
    high = models.FloatField()
    games = models.PositiveIntegerField(help_text="Its own. With none, the rating is its predecessor's.")
    provisional = models.BooleanField(default=True, help_text="Its interval is still wide.")
    firm_margin = models.FloatField(default=FIRM_MARGIN, help_text="Within this, it is provisional no more.")
    noted_games = models.PositiveIntegerField(default=0, help_text="At its last point in the history.")
    noted_elo = models.FloatField(null=True)
    earlier_elo = models.FloatField(null=True, help_text="At the point before that.")

    class Meta:
        indexes = [models.Index(fields=["league", "rank"])]

    def __str__(self) -> str:
        return f"{self.version}: {self.elo:.0f}"

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    @property
    def trend(self) -> int:
        return 0 if self.earlier_elo is None else round(self.elo - self.earlier_elo)


class PastRating(models.Model):
    """A point in a bot's history. One is added whenever a version's games have grown by a tenth."""

    bot = models.ForeignKey(Bot, models.CASCADE, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    elo = models.FloatField()
    low = models.FloatField()
    high = models.FloatField()
    games = models.PositiveIntegerField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.version} after {self.games} games"


class FirmRecord(models.Model):
    """What the news has noted of a bot since its rating was first firm."""

    bot = models.OneToOneField(Bot, models.CASCADE, primary_key=True, related_name="+")
    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    first_firm_at = models.DateTimeField(help_text="A rival's version from after this can overtake it.")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+", help_text="Its latest firm one.")
    firm_at = models.DateTimeField(help_text="Of that version.")
    earlier = models.ForeignKey(
        Version, models.SET_NULL, null=True, related_name="+", help_text="The firm one that it replaced."
    )
    passed = models.JSONField(default=list, help_text="The ids of the bots that this version has overtaken.")
    overtaken_at = models.DateTimeField(null=True, help_text="When its owners were last told so.")
    told_at = models.DateTimeField(help_text="When they last got any news of it.")

    def __str__(self) -> str:
        return f"the news of {self.bot}"


class Lead(models.Model):
    """A league's announced leader. The first rank changes more often, by chance."""

    league = models.OneToOneField(League, models.CASCADE, primary_key=True, related_name="+")
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    since = models.DateTimeField(null=True)
    is_told = models.BooleanField(default=True, help_text="Its owners have been told.")
    challenger = models.ForeignKey(
        Bot, models.SET_NULL, null=True, related_name="+", help_text="It ranks first, but not clearly."
    )
    challenged_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"the lead in {self.league}"
