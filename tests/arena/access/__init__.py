"""Who may make each request. Every module here has a TABLE, which test_access.py tries.

A row is a request, what it shows or changes, and who may make it in a league that hides nothing. A module's
`add_to_scene(stage)`, if it has one, makes what its rows need, and adds to `stage.names` and `stage.secrets`.
"""

ROLES = ("visitor", "member", "owner", "assistant", "organiser", "other organiser")
ANYONE, SIGNED_IN = set(ROLES), set(ROLES[1:])
OWNER, ORGANISER = {"owner"}, {"organiser"}
OWNER_OR_ORGANISER, ANY_ORGANISER = OWNER | ORGANISER, {"organiser", "other organiser"}
STAFF = {"assistant", "organiser"}
OWNER_OR_STAFF = OWNER | STAFF
SITE, LEAGUE, MATCH, RATINGS = "site", "league", "match", "ratings"


PUBLIC, PUBLIC_RATINGS = "public", "public ratings"
"""What is made for other sites. Everyone gets what a visitor would."""


def audience(kind, setting):
    if kind in (PUBLIC, PUBLIC_RATINGS):
        return ANYONE if "visitor" in audience(LEAGUE if kind == PUBLIC else RATINGS, setting) else set()
    if kind == SITE:
        return ANYONE
    if setting == "private":
        return {"member", "owner", *STAFF}
    return {MATCH: OWNER_OR_STAFF, RATINGS: STAFF}.get(kind, ANYONE) if setting == "hidden" else ANYONE


LIMITED_TOKEN = "limited token"
"""A kind of person on the API alone: the owner's token that may only upload the scene's bot."""
OPEN_TO_LIMITED_TOKEN = (
    "GET /api/v1/me/",
    "GET /api/v1/me/bots/{bot}/",
    "POST /api/v1/bots/{bot}/versions/",
)
