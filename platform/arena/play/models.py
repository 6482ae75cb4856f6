import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.models import Version
from arena.jobs.models import Job
from arena.leagues.models import League
from arena.matches.models import new_seed
from tablic.deck import as_text, cards
from tablic.game import Game, places_after_fault
from tablic.moves import Move
from tablic.referee import Terms
from tablic.referee.decisions import Decision, make
from tablic.rules import rules_from_json
from tablic.seating import Seating

_ANSWERS = {"challenge": True, "allow": False}


def new_key() -> str:
    return secrets.token_hex(8)


def as_line(decision: Decision) -> str:
    if isinstance(decision, Move):
        return as_text([decision.card, *decision.take]) + "\n"
    return "challenge\n" if decision else "allow\n"


def from_lines(text: str) -> list[Decision]:
    return [
        _ANSWERS[line] if line in _ANSWERS else Move(cards(line)[0], cards(line)[1:])
        for line in text.splitlines()
    ]


class DealerJob(Job):
    """A job that runs the bots of many people's games in one process, while any of the games is active."""

    LEASE = timedelta(seconds=6)  # people wait for it

    def __str__(self) -> str:
        return f"Dealer {self.pk}"


class HumanGame(models.Model):
    """One person's game with bots. Its seed and its decisions are the whole state."""

    class Awaits(models.TextChoices):
        PERSON = "person"
        BOT = "bot"
        NOBODY = "nobody"

    key = models.SlugField(unique=True, default=new_key, help_text="Names it in addresses.")
    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    user = models.ForeignKey(
        User, models.CASCADE, null=True, related_name="+", help_text="None for a visitor."
    )
    visitor_secret = models.CharField(max_length=32, blank=True, db_index=True, help_text="From the session.")
    first_bot = models.ForeignKey(Version, models.CASCADE, related_name="+", help_text="After the person.")
    second_bot = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    third_bot = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    teams = models.BooleanField(default=False)
    seat = models.PositiveSmallIntegerField(help_text="The person's.")
    rules_json = models.JSONField(help_text="The league's, when the game began.")
    target = models.PositiveSmallIntegerField()
    seed = models.CharField(max_length=64, default=new_seed, help_text="Secret until the game is over.")

    decisions = models.TextField(blank=True, help_text="One a line: `8H 5C 3S`, `challenge` or `allow`.")
    step = models.PositiveIntegerField(default=0, help_text="How many there are. Each write names it.")
    awaits = models.CharField(max_length=10, choices=Awaits)
    fault = models.JSONField(null=True, help_text="As in a record, with `explained` for the bot's owner.")

    created_at = models.DateTimeField(default=timezone.now)
    moved_at = models.DateTimeField(default=timezone.now, db_index=True)
    awake_until = models.DateTimeField(
        default=timezone.now, db_index=True, help_text="Until then it has a place, and its bots may run."
    )
    dealer = models.ForeignKey(
        DealerJob, models.SET_NULL, null=True, related_name="+", help_text="The job that runs its bots."
    )

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Human game {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.key])

    @property
    def is_over(self) -> bool:
        return self.awaits == self.Awaits.NOBODY

    @cached_property
    def bots(self) -> dict[int, Version]:
        """The bots' versions by seat, in the order of play after the person."""
        versions = [each for each in (self.first_bot, self.second_bot, self.third_bot) if each]
        return {(self.seat + step) % (len(versions) + 1): each for step, each in enumerate(versions, 1)}

    @cached_property
    def terms(self) -> Terms:
        seating = Seating(len(self.bots) + 1, self.teams)
        return replace(
            self.league.terms(self.target), rules=rules_from_json(self.rules_json), seating=seating
        )

    def game_after(self, decisions: Sequence[Decision]) -> Game:
        game = Game(self.terms.rules, self.seed, self.terms.seating, self.target)
        for decision in decisions:
            make(game, decision)
        return game

    def game(self) -> Game:
        return self.game_after(from_lines(self.decisions))

    def result(self) -> dict[str, object]:
        """Returns a finished game's verdict for the person, and the scores with theirs first."""
        game = self.game()
        places = places_after_fault(game.seating, self.fault["seat"]) if self.fault else game.places()
        side, scores = game.seating.side(self.seat), list(game.scores)
        verdict = "lost" if places[side] > 1 else "won" if places.count(1) == 1 else "draw"
        return {"verdict": verdict, "scores": scores[side:] + scores[:side]}

    def who_decides(self, game: Game) -> "HumanGame.Awaits":
        if game.over:
            return self.Awaits.NOBODY
        return self.Awaits.PERSON if game.round.seat == self.seat else self.Awaits.BOT
