from tests.arena.access import ANYONE, SITE

TABLE = [(f"GET /learn/{page}", SITE, ANYONE) for page in ("", "protocol/")]
