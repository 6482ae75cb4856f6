from arena.accounts.models import User
from arena.leagues.models import League
from arena.rehearsals.making import PRIVATE
from arena.rehearsals.models import Rehearsal
from tests.arena.access import LEAGUE, ORGANISER, SIGNED_IN, SITE
from tests.arena.grades.terms import set_milestone

PAGE, API = "/leagues/{rehearsal}/rehearsal/", "/api/v1/leagues/{rehearsal}/rehearsal/"

TABLE = [
    *(
        (request, SITE, ORGANISER)
        for request in (
            f"GET {PAGE}",
            f"POST {PAGE} act=delete",
            f"GET {API}",
            f"POST {API}advance/",
            f"DELETE {API}",
        )
    ),
    ("GET /leagues/{slug}/rehearsal/", LEAGUE, ORGANISER),
    ("POST /api/v1/leagues/{slug}/rehearsal/", LEAGUE, ORGANISER),
    ("POST /rehearsals/view-as/ sample={sample}", SITE, ORGANISER),
    ("POST /rehearsals/view-as/ stop=yes", SITE, SIGNED_IN),  # it also ends what the row above began
]


def add_to_scene(stage):
    """One student is enough, and spares the crawl a class's checks."""
    organiser = stage.people["organiser"]
    league = organiser.new_league(name="Rehearsed", house_bots=["greedy"])
    set_milestone(organiser, league)
    League.objects.filter(pk=league.pk).update(**PRIVATE)
    late = User.objects.create_user("sample-late", is_sample=True, is_active=False)
    Rehearsal.objects.create(league=league).samples.create(user=late, part="late")
    stage.names |= {"rehearsal": league.slug, "sample": late.pk}
