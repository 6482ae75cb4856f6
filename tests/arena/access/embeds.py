from tests.arena.access import ANYONE, PUBLIC, PUBLIC_RATINGS

TABLE = [
    ("GET /bots/{bot}/badge.svg", PUBLIC, ANYONE),
    ("GET /matches/{match}/replay/embed/1/", PUBLIC_RATINGS, ANYONE),
    *(
        (f"GET {page}/embed/{rest}", kind, allowed)
        for page, kind, allowed in (
            ("/leagues/{slug}", PUBLIC_RATINGS, ANYONE),
            ("/tournaments/{veiled}", PUBLIC, ANYONE),
            ("/tournaments/{past}/bracket", PUBLIC, ANYONE),
            ("/matches/{match}/replay", PUBLIC_RATINGS, ANYONE),
            ("/matches/{veiled_match}/replay", PUBLIC, set()),
        )
        for rest in ("", "code/")
    ),
]
