from arena.bots.models import Version
from arena.workbench.kit import packed_kit
from arena.workbench.models import VersionTest
from tests.arena.access import (
    ANYONE,
    LEAGUE,
    MATCH,
    ORGANISER,
    OWNER,
    OWNER_OR_ORGANISER,
    RATINGS,
    SIGNED_IN,
    SITE,
)

TABLE = [
    ("GET /kit/{kit}", SITE, ANYONE),
    ("GET /api/v1/kit/", SITE, ANYONE),
    ("POST /matches/{match}/again/", MATCH, SIGNED_IN),
    ("GET /leagues/{slug}/workbench/", LEAGUE, ANYONE),
    ("POST /leagues/{slug}/workbench/quota/ minutes_a_day=5", LEAGUE, ORGANISER),
    ("GET /tests/{test}/", LEAGUE, OWNER_OR_ORGANISER),
    ("POST /tests/{test}/", LEAGUE, OWNER_OR_ORGANISER),
    ("GET /api/v1/me/", SITE, SIGNED_IN),
    ("GET /api/v1/me/bots/", SITE, SIGNED_IN),
    ("GET /api/v1/me/bots/{bot}/", LEAGUE, OWNER),
    ("GET /api/v1/tests/", SITE, SIGNED_IN),
    ("POST /api/v1/tests/ new.bot={bot} new.version=1 old.bot={bot} old.version=3", LEAGUE, OWNER),
    ("GET /api/v1/tests/{test}/", LEAGUE, OWNER_OR_ORGANISER),
    ("POST /api/v1/tests/{test}/stop/", LEAGUE, OWNER_OR_ORGANISER),
    ("GET /api/v1/leagues/{slug}/test-quota/", LEAGUE, SIGNED_IN),
    ("PUT /api/v1/leagues/{slug}/test-quota/ minutes_a_day=5", LEAGUE, ORGANISER),
    ("GET /api/v1/leagues/{slug}/games/", RATINGS, ANYONE),
]


def add_to_scene(stage):
    other = stage.greedy.active_version.source
    old = Version.objects.create(
        bot=stage.bot, number=3, source=other, built=other, status="ready", chosen_at=stage.bot.created_at
    )
    test = VersionTest.objects.create(
        league=stage.league,
        requested_by=stage.bot.owner,
        new=stage.bot.active_version,
        old=old,
        elo0=0,
        elo1=20,
        alpha=0.05,
        beta=0.05,
        max_games=100,
        results={"deals": [[0.5, 3], [1.0, 1]], "games": [[0.0, 3], [1.0, 5]], "faults": [0, 1]},
        first_fault="secret test fault",
    )
    stage.names["test"] = test.pk
    stage.names["kit"] = packed_kit().file_name
    stage.secrets["secret test fault"] = OWNER_OR_ORGANISER
