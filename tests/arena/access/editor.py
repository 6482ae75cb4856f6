import json
import zlib
from urllib.parse import quote

from arena.bots.models import Version
from arena.editor.models import Draft, Run
from tests.arena.access import LEAGUE, OWNER, OWNER_OR_STAFF, SIGNED_IN, SITE

CODE = {"files": {"bot.py": "pass"}, "entry": "bot.py", "base": 0, "kept": []}
SENT = f"code={quote(json.dumps(CODE))}"

TABLE = [
    ("GET /editor/", SITE, SIGNED_IN),
    ("GET /editor/runs/{editor_run}/", LEAGUE, OWNER),
    ("GET /bots/{bot}/changes/?old=1&new=2", LEAGUE, OWNER_OR_STAFF),
    ("POST /bots/{bot}/versions/1/note/ note=Faster", LEAGUE, OWNER),
    *(
        (request, LEAGUE, allowed)
        for editor_url, allowed in (
            ("/leagues/{slug}/editor/python/", SIGNED_IN),
            ("/bots/{bot}/editor/", OWNER),
        )
        for request in (
            f"GET {editor_url}",
            f"POST {editor_url}save/ {SENT} revision=0 writer=a",
            f"POST {editor_url}run/ {SENT} opponent=greedy",
            f"POST {editor_url}submit/ {SENT} name=Written",
        )
    ),
]


def add_to_scene(stage):
    own = {"user": stage.bot.owner, "league": stage.league, "bot": stage.bot}
    Draft.objects.create(**own, code=CODE | {"files": {"bot.py": "# secret draft"}})
    outcome = zlib.compress(json.dumps({"problem": "secret run", "message": None}).encode())
    stage.names["editor_run"] = Run.objects.create(**own, status="finished", outcome=outcome).pk
    Version.objects.filter(bot=stage.bot, number=2).update(note="secret note")
    stage.secrets |= {"secret draft": OWNER, "secret run": OWNER, "secret note": OWNER_OR_STAFF}
