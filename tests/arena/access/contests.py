from arena.accounts.services import add_user
from arena.contests.models import Page
from tests.arena.access import ANYONE, LEAGUE, ORGANISER, OWNER, SIGNED_IN, SITE
from tests.arena.helpers.pictures import picture
from tests.arena.tournaments.cups import Cup, later

TABLE = [
    ("POST /preview/ text=Rules", SITE, SIGNED_IN),
    ("GET /join/{invitation}/entry/", SITE, SIGNED_IN),
    ("GET /leagues/{slug}/about/", LEAGUE, ANYONE),
    ("POST /api/v1/leagues/{slug}/entry/", LEAGUE, SIGNED_IN),
    ("POST /api/v1/tournaments/{contest}/entry/ bot={bot}", LEAGUE, OWNER),
    ("GET /applications/{own_wish}/", SITE, OWNER),
    ("POST /applications/{own_wish}/", SITE, OWNER),
    ("POST /api/v1/leagues/{slug}/entry/withdraw/", LEAGUE, set()),  # none of them waits to join
    ("POST /api/v1/tournaments/{contest}/entry/withdraw/ bot={bot}", LEAGUE, OWNER),
]
for kind, key in (("league", "slug"), ("tournament", "contest")):
    here, news, wish = f"/{kind}s/{{{key}}}", f"{{{kind}_news}}", f"{{{kind}_wish}}"
    TABLE += [
        (f"GET {here}/logo.png", LEAGUE, ANYONE),
        (f"GET {here}/announcements/", LEAGUE, ANYONE),
        (f"GET {here}/announcements/{news}/", LEAGUE, ANYONE),
        (f"GET {here}/announcements.atom", LEAGUE, ANYONE),
        (f"GET {here}/entry/", LEAGUE, ANYONE),
        (f"GET /api/v1{here}/page/", LEAGUE, ANYONE),
        (f"GET /api/v1{here}/announcements/", LEAGUE, ANYONE),
        (f"GET {here}/page/", LEAGUE, ORGANISER),
        (f"GET {here}/applications/", LEAGUE, ORGANISER),
        (f"GET {here}/accepted-terms.csv", LEAGUE, ORGANISER),
        (f"POST {here}/announcements/ title=News", LEAGUE, ORGANISER),
        (f"POST {here}/announcements/{news}/ delete=yes", LEAGUE, ORGANISER),
        (f"PATCH /api/v1{here}/page/ text=Rules", LEAGUE, ORGANISER),
        (f"POST /api/v1{here}/announcements/ title=News", LEAGUE, ORGANISER),
        (f"GET /api/v1{here}/applications/", LEAGUE, ORGANISER),
        (f"POST /api/v1{here}/applications/{wish}/decide/ approve=false", LEAGUE, ORGANISER),
    ]


def add_to_scene(stage):
    cup = Cup(stage.people["organiser"], league=stage.league.slug, starts_at=later(days=2)).row
    stage.names["contest"], applicant = cup.pk, add_user("applicant")
    for kind, tournament in (("league", None), ("tournament", cup)):
        page = Page.objects.create(
            league=stage.league,
            kind=kind,
            contest_id=(tournament or stage.league).pk,
            text="## Nagrade\n\n[Knjiga](/)",
            needs_approval=bool(tournament),
            logo=picture(),
            logo_hash="1",
        )
        wish = page.applications.create(
            user=applicant, bot=tournament and stage.greedy, message="secret wish"
        )
        news = page.announcements.create(title="Secret news", text="Finale je **sutra**.")
        stage.names |= {f"{kind}_news": news.pk, f"{kind}_wish": wish.pk}
    stage.names["own_wish"] = page.applications.create(user=stage.bot.owner, bot=stage.bot).pk
    stage.secrets |= {"secret wish": ORGANISER, "Secret news": stage.secrets["Secret league"]}
