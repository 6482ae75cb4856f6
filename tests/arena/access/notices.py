from arena.leagues.mailing.choices import DIGEST, unsubscribe_url
from tests.arena.access import ANYONE, SIGNED_IN, SITE

TABLE = [
    ("GET /accounts/notices/", SITE, SIGNED_IN),
    ("GET /api/v1/notices/", SITE, SIGNED_IN),
    ("GET /api/v1/notices/choices/", SITE, SIGNED_IN),
    ("PATCH /api/v1/notices/choices/ digest_only=true", SITE, SIGNED_IN),
    ("GET /unsubscribe/{unsubscribe}/", SITE, ANYONE),
    ("POST /unsubscribe/{unsubscribe}/", SITE, ANYONE),
    ("POST /unsubscribe/1.digest.guess/", SITE, set()),
]


def add_to_scene(stage):
    stage.names["unsubscribe"] = unsubscribe_url(stage.bot.owner_id, DIGEST).split("/")[-2]
