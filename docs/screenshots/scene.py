"""Fills a new site for the pictures: real bots, which differ in how often they play at random."""

from django.db.models import Q
from django.test import Client

from arena.accounts.models import User
from arena.accounts.services import add_user
from arena.bots.models import Bot
from arena.bots.uploading import upload
from arena.leagues.models import League
from arena.matches.models import Match
from arena.matches.queueing import queue_friendly
from arena.play.access import Person
from arena.play.seating import start_game
from tablic.starters import STARTERS

BOTS = {
    "Velika desetka": "milica",
    "Žandar": "stefan",
    "Mala dvojka": "jovana",
    "Sweeper": "nikola",
    "Brojač karata": "teodora",
    "Kec iz rukava": "luka",
    "Monte Kruševac": "sara",
    "Poslednji štih": "vuk",
    "Čekalica": "ana",
    "Hello, table": "filip",
}
BEST_MOVE = "    return max(view.options"


def source(chance_of_a_slip: float) -> bytes:
    slip = f"    if random.random() < {chance_of_a_slip}:\n        return random.choice(view.options)\n"
    starter = STARTERS["python"].read_text().replace("from tablic", "import random\n\nfrom tablic")
    return starter.replace(BEST_MOVE, slip + BEST_MOVE).encode()


def fill() -> None:
    """Prints the session of ana, whose pages the pictures show."""
    league = League.objects.get(slug="basic")
    people = {owner: add_user(owner) for owner in BOTS.values()}
    _deal_fixed_cards(league, people["ana"])
    for number, (name, owner) in enumerate(BOTS.items()):
        upload(people[owner], league, name, "bot.py", source(round(0.06 * number, 2)))
    # So that the ratings settle in minutes.
    League.objects.update(target=1)
    Bot.objects.filter(Q(name="expert") | Q(league__slug="classic")).update(retired=True)
    browser = Client()
    browser.force_login(people["ana"])
    print(browser.session.session_key)


def _deal_fixed_cards(league: League, person: User) -> None:
    """Queues the match to replay, and opens a table."""
    house = {bot.name: bot for bot in league.bots.all()}
    queue_friendly(person, [house["careful"], house["greedy"]])
    Match.objects.update(seed="a" * 64)
    first, second, third = (house[name].active_version for name in ("random", "careful", "greedy"))
    player = Person(person)
    start_game(
        player, league, [first, second, third, player], key="shown", target=21, seed="SEED", teams=True
    )
