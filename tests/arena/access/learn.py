from tests.arena.access import ANYONE, LEAGUE, SITE

TABLE = [(f"GET /learn/{page}", SITE, ANYONE) for page in ("", "protocol/")]
TABLE += [("GET /leagues/{slug}/rules/toml/", LEAGUE, ANYONE)]
