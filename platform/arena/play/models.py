import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.bots.models import Version
from arena.jobs.models import Job
from arena.leagues.models import League
from arena.matches.models import new_seed
from arena.replays.models import AskedReview
from tablic.deck import as_text, cards
from tablic.game import Game, places_after_fault
from tablic.moves import Move
from tablic.referee import Terms
from tablic.referee.decisions import Decision, make
from tablic.rules import Rules, rules_from_json
from tablic.seating import Seating

MOVE_CLOCKS = (15, 30, 60)
OPENING_SECONDS = 15
"""The clock allows so much more at a round's start, when people are still reading the last one's points."""
GONE_AFTER, MAX_THINKING = timedelta(seconds=30), timedelta(minutes=2)
MAX_GUEST_NAME_LENGTH = 20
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


def contested_seat(deal: int, players: int) -> int:
    """Returns the seat in which an event compares its players. The first move passes round the table."""
    return -deal % players


class DealerJob(Job):
    """A job that runs the bots of many people's games in one process, while any of the games is active."""

    LEASE = timedelta(seconds=6)  # people wait for it

    def __str__(self) -> str:
        return f"Dealer {self.pk}"


class HumanGame(models.Model):
    """The game at one table. Its seed, its seats and its decisions are the whole state."""

    class Awaits(models.TextChoices):
        PLAYERS = "players"
        """Someone has yet to take a seat."""
        PERSON = "person"
        BOT = "bot"
        NOBODY = "nobody"

    key = models.SlugField(unique=True, default=new_key, help_text="Names it in addresses.")
    invitation = models.CharField(  # noqa: DJ001 - it is unique, and most tables have none
        max_length=40, null=True, unique=True, help_text="The secret of the link that seats a friend."
    )
    league = models.ForeignKey(League, models.CASCADE, related_name="+")
    teams = models.BooleanField(default=False)
    rules_json = models.JSONField(help_text="The league's, when the game began.")
    target = models.PositiveSmallIntegerField()
    seed = models.CharField(max_length=64, default=new_seed, help_text="Secret until the game is over.")
    deal = models.PositiveSmallIntegerField(default=0, help_text="Which of the seed's deals it has.")
    move_seconds = models.PositiveSmallIntegerField(null=True, help_text="People's clock, if there is one.")
    closes_at = models.DateTimeField(
        null=True, help_text="In an event, the end of play. Until then its cards are secret."
    )
    rematch = models.OneToOneField("self", models.SET_NULL, null=True, related_name="+")

    decisions = models.TextField(blank=True, help_text="One a line: `8H 5C 3S`, `challenge` or `allow`.")
    step = models.PositiveIntegerField(default=0, help_text="How many there are. Each write names it.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises at every change that people can see.")
    awaits = models.CharField(max_length=10, choices=Awaits)
    turn = models.PositiveSmallIntegerField(null=True, help_text="The seat that decides next.")
    due_at = models.DateTimeField(null=True, help_text="When the clock runs out on that decision.")
    fault = models.JSONField(
        null=True, help_text="As in a record, with `explained` for the bot's owner, or `left` for a person."
    )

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
    def row(self) -> "models.QuerySet[HumanGame]":
        return HumanGame.objects.filter(pk=self.pk)

    @property
    def is_over(self) -> bool:
        return self.awaits == self.Awaits.NOBODY

    @property
    def is_waiting(self) -> bool:
        return self.awaits == self.Awaits.PLAYERS

    @property
    def is_in_event(self) -> bool:
        return self.closes_at is not None

    @property
    def is_sealed(self) -> bool:
        """Whether others may yet play these cards, so that its seed, record and logs are secret."""
        return self.closes_at is not None and timezone.now() < self.closes_at

    @property
    def can_be_watched(self) -> bool:
        return self.is_over and not self.is_sealed

    @cached_property
    def seated(self) -> list["Seat"]:
        return list(self.seats.select_related("user", "version__bot"))

    @property
    def bots(self) -> dict[int, Version]:
        """The versions that play, by seat."""
        return {seat.number: seat.version for seat in self.seated if seat.version}

    @property
    def has_bots(self) -> bool:
        return any(seat.version_id for seat in self.seated)

    @property
    def people(self) -> list["Seat"]:
        """The seats of those who have not left, also while a bot plays for them."""
        return [seat for seat in self.seated if seat.has_person]

    @property
    def has_company(self) -> bool:
        """Whether more than one person has sat at it."""
        return sum(not seat.is_bots for seat in self.seated) > 1

    @cached_property
    def rules(self) -> Rules:
        return rules_from_json(self.rules_json)

    @property
    def seating(self) -> Seating:
        return Seating(len(self.seated), self.teams)

    @cached_property
    def terms(self) -> Terms:
        return replace(self.league.terms(self.target), rules=self.rules, seating=self.seating)

    def game_after(self, decisions: Sequence[Decision]) -> Game:
        game = Game(self.rules, self.seed, self.seating, self.target, self.deal)
        for decision in decisions:
            make(game, decision)
        return game

    def game(self) -> Game:
        return self.game_after(from_lines(self.decisions))

    def result_for(self, seat: int) -> "Result":
        """Returns how a finished game ended for a seat."""
        game = self.game()
        places = places_after_fault(game.seating, self.fault["seat"]) if self.fault else game.places()
        side, scores = game.seating.side(seat), list(game.scores)
        verdict = "lost" if places[side] > 1 else "won" if places.count(1) == 1 else "draw"
        return Result(verdict, scores[side:] + scores[:side])

    def next_turn(self, game: Game) -> "NextTurn":
        if game.over:
            return NextTurn(self.Awaits.NOBODY)
        seat = game.round.seat
        if self.seated[seat].version_id:
            return NextTurn(self.Awaits.BOT, seat)
        if not self.move_seconds:
            return NextTurn(self.Awaits.PERSON, seat)
        is_opening = len(game.round.turns) < game.seating.players
        seconds = self.move_seconds + is_opening * OPENING_SECONDS
        return NextTurn(self.Awaits.PERSON, seat, timezone.now() + timedelta(seconds=seconds))


class Result(NamedTuple):
    verdict: str
    scores: list[int]
    """The seat's own side comes first."""


class NextTurn(NamedTuple):
    """The fields of a game that say what it waits for."""

    awaits: str
    turn: int | None = None
    due_at: datetime | None = None


class Seat(models.Model):
    """A person's seat, a bot's, or an open one. With both a person and a version, the bot plays for them."""

    game = models.ForeignKey(HumanGame, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField(help_text="From 0, in the order of play.")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    visitor_secret = models.CharField(max_length=32, blank=True, db_index=True, help_text="From the session.")
    guest_name = models.CharField(max_length=MAX_GUEST_NAME_LENGTH, blank=True, help_text="A visitor's.")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    has_left = models.BooleanField(default=False, help_text="Its person will not come back.")
    was_aided = models.BooleanField(default=False, help_text="By hints, the counter, the clock or a bot.")
    seen_at = models.DateTimeField(default=timezone.now, help_text="Roughly, and only in company.")

    class Meta:
        ordering = ["game_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_seat_for_a_number"),
            models.UniqueConstraint(fields=["game", "user"], name="one_seat_for_a_person"),
        ]

    def __str__(self) -> str:
        return f"seat {self.number} of {self.game}"

    @property
    def has_person(self) -> bool:
        return bool(self.user_id or self.visitor_secret) and not self.has_left

    @property
    def is_bots(self) -> bool:
        """Whether it has been a bot's from the start."""
        return bool(self.version_id) and not (self.has_person or self.has_left)

    @property
    def is_open(self) -> bool:
        return not (self.version_id or self.has_person or self.has_left)

    @property
    def name(self) -> str:
        if self.user:
            return self.user.username
        if self.guest_name:
            return gettext("%(name)s (guest)") % {"name": self.guest_name}
        return self.version.bot.name if self.version and not self.visitor_secret else gettext("Guest")

    @property
    def decides_now(self) -> bool:
        """Whether the game waits for its person."""
        return (self.game.awaits, self.game.turn) == (HumanGame.Awaits.PERSON, self.number)

    @property
    def has_gone(self) -> bool:
        """Whether its person has been silent for so long that the others may hand it to a bot."""
        now = timezone.now()
        if self.version_id or self.game.turn is None:
            return False
        return self.seen_at < now - GONE_AFTER or (
            self.decides_now and self.game.moved_at < now - MAX_THINKING
        )


class GameReview(AskedReview):
    game = models.OneToOneField(HumanGame, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Game review {self.pk}"


class UnaidedResult(models.Model):
    """A person's result against one bot, which counts for their strength. It outlasts its game."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    target = models.PositiveSmallIntegerField()
    wins = models.FloatField(help_text="1 or 0, and a half for a draw.")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.user} against {self.version}"
