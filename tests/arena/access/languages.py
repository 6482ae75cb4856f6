from tests.arena.access import ANYONE, SITE

TABLE = [("POST /language/ language=en next=/leagues/", SITE, ANYONE)]
