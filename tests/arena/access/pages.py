from arena.matches.models import Match
from tests.arena.access import ANYONE, LEAGUE, MATCH, OWNER_OR_ORGANISER, RATINGS, SIGNED_IN, SITE

TABLE = [
    ("GET /logo/", SITE, ANYONE),
    ("GET /picture.png", SITE, ANYONE),
    ("GET /people/owner/", SITE, ANYONE),
    ("GET /leagues/{slug}/picture.png", LEAGUE, ANYONE),
    ("GET /tournaments/{coming}/picture.png", LEAGUE, ANYONE),
    ("GET /bots/{bot}/picture.png", LEAGUE, ANYONE),
    ("GET /matches/{match}/picture.png", MATCH, ANYONE),
    ("GET /leagues/{slug}/over-time/", RATINGS, ANYONE),
    ("GET /bots/{bot}/versus/", RATINGS, ANYONE),
    ("GET /bots/{bot}/versus/{greedy}/", RATINGS, ANYONE),
    ("GET /leagues/{slug}/matches/?result=won&fault=none", LEAGUE, ANYONE),
]


def add_to_scene(stage):
    """The front page plays a ladder match, and the made-up ones have no moves in their records."""
    real = Match.objects.get(pk=stage.names["match"]).record_path
    Match.objects.filter(kind="ladder", status="finished").update(record_path=real)


TABLE += [
    ("GET /bots/{bot}/settings/", LEAGUE, OWNER_OR_ORGANISER),
    ("GET /bots/{bot}/friendly/new/", LEAGUE, SIGNED_IN),
]
