from collections import Counter

from arena.replays.models import Analysis
from tablic.breakdown import Account
from tests.arena.access import ANYONE, LEAGUE, MATCH, OWNER_OR_STAFF, SIGNED_IN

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
