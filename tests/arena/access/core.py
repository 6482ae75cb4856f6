from tests.arena.access import (
    ANY_ORGANISER,
    ANYONE,
    LEAGUE,
    MATCH,
    ORGANISER,
    OWNER,
    OWNER_OR_STAFF,
    RATINGS,
    SIGNED_IN,
    SITE,
    STAFF,
)

TABLE = [
    *(
        (f"GET {path}", SITE, ANYONE)
        for path in (
            "/",
            "/healthz",
            "/leagues/",
            "/bots/starters/python/",
            "/bots/starters/c/rules/",
            "/join/{invitation}/",
            "/accounts/inactive/",
            "/api/v1/",
            "/api/v1/schema/",
            "/api/v1/bots/",
            "/api/v1/bots/?search=secret",
            "/api/v1/bots/?owner=owner",
            "/api/v1/leagues/",
            "/api/v1/matches/",
            "/api/v1/matches/?bot={bot}",
            "/accounts/signup/",
            "/accounts/login/",
            "/accounts/logout/",
        )
    ),
    *(
        (request, SITE, SIGNED_IN)
        for request in (
            "GET /bots/",
            "GET /bots/upload/",
            "GET /accounts/",
            "GET /accounts/password/change/",
            "GET /accounts/password/set/",
            "GET /api/v1/tokens/",
            "POST /api/v1/tokens/",
            "POST /api/v1/leagues/join/ invitation={invitation}",
        )
    ),
    *(
        (request, SITE, ANY_ORGANISER)
        for request in (
            "GET /leagues/new/",
            "GET /leagues/new/forecast/?people=50",
            "POST /api/v1/leagues/ name=New",
            "GET /operations/",
            "GET /api/v1/operations/",
        )
    ),
    *(
        (request, SITE, OWNER)
        for request in ("POST /accounts/tokens/{token}/revoke/", "DELETE /api/v1/tokens/{token}/")
    ),
    *((f"GET {path}", SITE, set()) for path in ("/setup/guess/", "/api/v1/nothing/")),
    *(
        (f"GET {path}", LEAGUE, ANYONE)
        for path in (
            "/leagues/{slug}/",
            "/leagues/{slug}/rules/",
            "/leagues/{slug}/matches/",
            "/bots/{bot}/",
            "/bots/{bot}/matches/",
            "/api/v1/leagues/{slug}/",
            "/api/v1/bots/{bot}/",
            "/api/v1/bots/?league={slug}",
            "/api/v1/matches/?league={slug}",
        )
    ),
    *(
        (request, LEAGUE, SIGNED_IN)
        for request in (
            "POST /api/v1/bots/ name=new league={slug} text=pass",
            "POST /bots/upload/ name=new league={slug} text=pass",
            "GET /teams/{team}/",
            "POST /api/v1/bots/join/ invitation={team}",
        )
    ),
    *(
        (request, LEAGUE, OWNER)
        for request in (
            "GET /bots/{bot}/upload/",
            "POST /bots/{bot}/change/ public=yes",
            "POST /bots/{bot}/versions/1/activate/",
            "POST /bots/{bot}/teammates/{mate}/remove/",
            "DELETE /api/v1/bots/{bot}/teammates/mate/",
            "PATCH /api/v1/bots/{bot}/ retired=true",
            "PATCH /api/v1/bots/{bot}/",
            "POST /api/v1/bots/{bot}/versions/ text=pass",
        )
    ),
    *(
        (f"GET {path}", LEAGUE, OWNER_OR_STAFF)
        for path in (
            "/bots/{bot}/versions/1/source/",
            "/api/v1/bots/{bot}/versions/1/source/",
            "/matches/{match}/logs/0/",
            "/api/v1/matches/{match}/logs/",
        )
    ),
    *(
        (request, LEAGUE, ORGANISER)
        for request in (
            "GET /leagues/{slug}/settings/",
            "POST /leagues/{slug}/switch/ uploads_frozen=yes",
            "POST /leagues/{slug}/members/{membership}/ organiser=yes",
            "POST /bots/{bot}/disqualify/ disqualified=yes",
            "POST /matches/{failed}/retry/",
            "POST /api/v1/matches/{failed}/retry/",
            "PATCH /api/v1/bots/{bot}/ disqualified=true",
            "PATCH /api/v1/leagues/{slug}/ leaderboard_hidden=false",
            "POST /api/v1/leagues/{slug}/invitation/",
            "PATCH /api/v1/leagues/{slug}/members/{membership}/ is_organiser=true",
            "DELETE /api/v1/leagues/{slug}/members/{membership}/",
        )
    ),
    *(
        (request, LEAGUE, STAFF)
        for request in (
            "GET /leagues/{slug}/manage/",
            "GET /leagues/{slug}/likeness/",
            "GET /leagues/{slug}/closing-runs/{run}/",
            "GET /api/v1/leagues/{slug}/sources/",
            "GET /api/v1/leagues/{slug}/members/",
            "GET /api/v1/leagues/{slug}/closing-runs/",
            "GET /api/v1/leagues/{slug}/closing-runs/{run}/",
            "GET /api/v1/leagues/{slug}/closing-runs/{run}/csv/",
            "GET /api/v1/leagues/{slug}/closing-runs/{run}/grades/",
            "POST /api/v1/leagues/{slug}/closing-runs/{run}/cancel/",
        )
    ),
    *(
        (f"GET {path}", MATCH, ANYONE)
        for path in ("/matches/{match}/", "/api/v1/matches/{match}/", "/api/v1/matches/{match}/record/")
    ),
    *(
        (request, MATCH, SIGNED_IN)
        for request in (
            "POST /api/v1/matches/ bots={bot} bots={greedy}",
            "POST /bots/{bot}/friendly/ opponent1={greedy}",
        )
    ),
    *(
        (f"GET {path}", RATINGS, ANYONE)
        for path in (
            "/leagues/{slug}/crosstable/",
            "/api/v1/leaderboard/?league={slug}",
            "/api/v1/leaderboard/csv/?league={slug}",
            "/api/v1/leaderboard/crosstable/?league={slug}",
            "/api/v1/bots/{bot}/history/",
            "/bots/{bot}/opponents/",
            "/api/v1/bots/{bot}/opponents/",
            "/api/v1/bots/{bot}/statistics/",
        )
    ),
]
# An organiser's own league is no door to another's things.
TABLE += [
    (request, SITE, set())
    for request in (
        "GET /leagues/other/closing-runs/{run}/",
        "GET /api/v1/leagues/other/closing-runs/{run}/csv/",
        "POST /leagues/other/members/{membership}/ organiser=yes",
        "DELETE /api/v1/leagues/other/members/{membership}/",
    )
]
