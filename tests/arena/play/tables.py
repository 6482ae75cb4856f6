"""Tables for tests: made up, played in this process, or played by a real dealer."""

import contextlib
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.models import Version
from arena.jobs import life_cycle
from arena.play.dealer import Dealer
from arena.play.models import DealerJob, HumanGame, Seat, as_line
from arena.play.services import add_decision
from tablic.moves import best_move
from tablic.referee.decisions import make


def made_up_table(league, occupants, **fields):
    """An occupant is a user, a version, a visitor's secret, or None for an open seat."""
    terms = {"league": league, "rules_json": league.rules_json, "target": 1, "awaits": "players"}
    table = HumanGame.objects.create(**terms | fields)
    for number, each in enumerate(occupants):
        kind = {User: "user", Version: "version", str: "visitor_secret"}.get(type(each), "user")
        Seat.objects.create(game=table, number=number, **{kind: each})
    if "awaits" not in fields and None not in occupants:
        table.row.update(**table.next_turn(table.game())._asdict())
    return table.row.get()


def plain_decision(game, weak_seat=None):
    """The move that gains most now. The weak seat takes only when it must."""
    state = game.round
    if state.pending:
        return False
    if state.seat == weak_seat:
        return state.options().moves[-1]
    return best_move(game.rules, [state.replay] if state.replay else state.hands[state.mover], state.table)


def play_on(table_id, decisions=1000, weak_seat=None, only_bots=False):
    """Decides for every seat, without a request or a bot's process. Returns the table."""
    table = HumanGame.objects.get(pk=table_id)
    game, made = table.game(), []
    while not game.over and len(made) < decisions and not (only_bots and game.round.seat not in table.bots):
        made.append(plain_decision(game, weak_seat))
        make(game, made[-1])
    if made:
        step = table.step + len(made) - 1
        table.row.update(decisions=table.decisions + "".join(map(as_line, made[:-1])), step=step)
        assert add_decision(table.row, step, made[-1], table.next_turn(game))
    return table.row.get()


@pytest.fixture
def new_dealer(worker):
    def start():
        job = life_cycle.claim(DealerJob.objects.filter(pk=DealerJob.objects.create().pk), worker.host.name)
        DealerJob.objects.filter(pk=job.pk).update(lease_until=timezone.now() + timedelta(hours=1))
        return stack.enter_context(contextlib.closing(Dealer(job, worker.host)))

    with contextlib.ExitStack() as stack:
        yield start


@pytest.fixture
def dealer(new_dealer):
    return new_dealer()


def turn_until(dealer, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        dealer.poll()
        dealer.pause()
