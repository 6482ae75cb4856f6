from collections.abc import Iterable

from django.db import models
from django.utils import timezone

from arena.matches.models import Match
from arena.tournaments.models.tournaments import Tournament
from tablic.tournament import fixture as pure


class Fixture(models.Model):
    """A stored `tablic.tournament.fixture.Fixture`, and the match that plays it."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="fixtures")
    part = models.CharField(max_length=12)
    round = models.PositiveSmallIntegerField()
    number = models.PositiveSmallIntegerField()
    entrants = models.JSONField(help_text="Their seeding ranks, in the order of the match's bots.")
    places = models.JSONField(null=True)
    reason = models.CharField(max_length=12, blank=True)
    decided_at = models.DateTimeField(null=True)
    match = models.OneToOneField(Match, models.SET_NULL, null=True, related_name="fixture")

    class Meta:
        ordering = ["round", "id"]
        constraints = [
            models.UniqueConstraint(fields=["tournament", "round", "part", "number"], name="one_pairing")
        ]
        indexes = [
            models.Index(fields=["tournament", "decided_at"]),
            models.Index(fields=["tournament", "reason"]),
        ]

    def __str__(self) -> str:
        return f"round {self.round} of {self.tournament}, {self.part} {self.number}"

    @property
    def plain(self) -> pure.Fixture:
        return plain_fixture(self.part, self.round, self.number, self.entrants, self.places, self.reason)

    def decide(self, outcome: pure.Outcome | None) -> None:
        """Sets the outcome, if there is one, without saving."""
        if outcome:
            self.places, self.reason, self.decided_at = list(outcome.places), outcome.reason, timezone.now()


def plain_fixture(
    part: str,
    round_number: int,
    number: int,
    entrants: list[int],
    places: list[int | None] | None,
    reason: str,
) -> pure.Fixture:
    outcome = pure.Outcome(tuple(places), pure.Reason(reason)) if places else None
    return pure.Fixture(pure.Part(part), round_number, number, tuple(entrants), outcome)


class Meeting(models.Model):
    """An index of a group's fixtures, so that a corner of a crosstable is found without reading them all."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, db_index=False, related_name="+")
    fixture = models.ForeignKey(Fixture, models.CASCADE, related_name="+")
    entrant = models.PositiveSmallIntegerField()
    column = models.PositiveSmallIntegerField(help_text="The opponent, or in a Swiss the round.")

    class Meta:
        indexes = [models.Index(fields=["tournament", "entrant", "column"])]

    def __str__(self) -> str:
        return f"entrant {self.entrant} in {self.fixture}"


def meetings_in(tournament: Tournament, fixtures: Iterable[Fixture]) -> list[Meeting]:
    by_round = tournament.system.pairs_by_results
    return [
        Meeting(tournament_id=tournament.pk, fixture_id=fixture.pk, entrant=entrant, column=column)
        for fixture in fixtures
        if fixture.part == pure.Part.GROUP
        for entrant in fixture.entrants
        for column in ([fixture.round] if by_round else set(fixture.entrants) - {entrant})
    ]


class Standings(models.Model):
    """A tournament's cached standings.

    A hidden one has a second row, with the results that organisers peek at.
    """

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="+")
    has_hidden_results = models.BooleanField()
    rows = models.JSONField(help_text="Each is a `tablic.tournament.standings.Standing`.")
    unplaced = models.JSONField(help_text="The entrants who get no place.")

    class Meta:
        verbose_name_plural = "standings"
        constraints = [
            models.UniqueConstraint(fields=["tournament", "has_hidden_results"], name="one_row_of_standings")
        ]

    def __str__(self) -> str:
        return f"the standings of {self.tournament}"
