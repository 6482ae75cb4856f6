from arena.webhooks.models import Webhook
from arena.webhooks.services import send_test
from tests.arena.access import LEAGUE, ORGANISER, SITE

PAGES, API = "/leagues/{slug}/webhooks", "/api/v1/leagues/{slug}/webhooks"
NEW = "url=https://hooks.example.test/new events=announcement language=en"

TABLE = [
    *(
        (request, LEAGUE, ORGANISER)
        for request in (
            *(f"GET {here}/{rest}" for here in (PAGES, API) for rest in ("", "{webhook}/")),
            f"POST {PAGES}/ {NEW}",
            f"POST {PAGES}/{{webhook}}/act/ act=test",
            f"POST {PAGES}/{{webhook}}/act/ act=delete",
            f"POST {API}/ {NEW}",
            f"PATCH {API}/{{webhook}}/ is_enabled=false",
            f"DELETE {API}/{{webhook}}/",
            f"POST {API}/{{webhook}}/test/",
            f"GET {API}/{{webhook}}/deliveries/",
        )
    ),
    ("GET /leagues/other/webhooks/{webhook}/", SITE, set()),
    ("DELETE /api/v1/leagues/other/webhooks/{webhook}/", SITE, set()),
]


def add_to_scene(stage):
    given = {"url": "https://secret-host.example.test/secret-path", "events": ["announcement"]}
    made = stage.people["organiser"].send("post", f"leagues/{stage.league.slug}/webhooks/", **given).json()
    delivery = send_test(Webhook.objects.get(pk=made["id"]))
    delivery.attempts.all().delete()  # so that nothing is ever sent to that address
    delivery.webhook.deliveries.update(state="delivered", tries=1)
    stage.names["webhook"] = made["id"]
    stage.secrets |= {"secret-host": set(), "secret-path": set(), made["secret"]: set()}
