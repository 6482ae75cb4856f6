from collections import Counter

from arena.play.models import HumanGame
from arena.replays.models import Analysis
from tablic.breakdown import Account
from tests.arena.access import ANYONE, LEAGUE, MATCH, OWNER, OWNER_OR_STAFF, SIGNED_IN, SITE

TABLE = [
    ("GET /matches/{match}/replay/", MATCH, ANYONE),
    ("GET /matches/{match}/replay/1/", MATCH, ANYONE),
    ("GET /matches/{match}/replay/1/requests/", MATCH, OWNER_OR_STAFF),
    ("GET /matches/{match}/replay/1/review/", MATCH, ANYONE),
    ("POST /matches/{match}/replay/1/review/", MATCH, SIGNED_IN),
    ("GET /matches/{failed}/replay/", MATCH, set()),
    *(
        (f"{method} {prefix}/bots/{{bot}}/versions/1/analysis/", LEAGUE, OWNER_OR_STAFF)
        for method in ("GET", "POST")
        for prefix in ("", "/api/v1")
    ),
    ("GET /play/", SITE, ANYONE),
    ("GET /play/?bot={bot}", LEAGUE, ANYONE),
    ("POST /play/?league={slug} seating=2 seat=0 target=1 bot1={greedy}", LEAGUE, ANYONE),
    ("POST /play/?league={slug} seating=2 seat=0 target=1 bot1={bot}", LEAGUE, SIGNED_IN),
    *(
        (request, LEAGUE, OWNER)
        for request in (
            "GET /play/{start_game}/",
            "GET /play/{start_game}/state/?counter&hints",
            "GET /play/{start_game}/check/?card={held_card}",
            "POST /play/{start_game}/decide/ step=0 card={held_card}",
            "POST /play/{start_game}/leave/",
            "GET /play/{ended_table}/replay/",
            "GET /play/{ended_table}/replay/frames/",
        )
    ),
    ("GET /play/{start_game}/replay/", LEAGUE, set()),
    ("GET /play/{start_game}/replay/frames/", LEAGUE, set()),
]


def add_to_scene(stage):
    account = Account(8, 8, Counter(points=50, cards=50, end=50), Counter(points=70, cards=70, end=70))
    move = {"card": "TD", "take": []}
    place = {"match": stage.names["match"], "game": 0, "round": 0, "move": 0, "seat": 0}
    Analysis.objects.create(
        version=stage.bot.active_version,
        requested_by=stage.bot.owner,
        status="finished",
        created_at="2020-01-01T00:00Z",
        games=8,
        accounts={stage.greedy.pk: account.to_json()},
        mistakes=[place | {"kind": "move", "played": move, "better": move, "lost": 2, "exact": False}],
    )
    terms = {
        "league": stage.league,
        "user": stage.people["owner"].user,
        "first_bot": stage.greedy.active_version,
        "seat": 0,
        "rules_json": stage.league.rules_json,
        "target": 1,
    }
    fault = {"seat": 1, "kind": "crash", "message": "secret crash", "explained": "secret crash"}
    table = HumanGame.objects.create(**terms, awaits="person")
    ended = HumanGame.objects.create(**terms, awaits="nobody", fault=fault)

    card = "".join(f"%{byte:02X}" for byte in table.game().round.hands[0][0].encode())  # in no page by chance
    stage.names |= {"start_game": table.key, "ended_table": ended.key, "held_card": card}
    stage.secrets |= {table.seed: set(), "secret crash": set()}
