"""Makes `fixtures/9679027`: a league with a team, a ladder, tournaments, a closing run and an open game."""

from storing import add_people, answers_to, browsers, send, store, tokens  # isort: skip

from arena.bots.models import Bot
from arena.jobs.hosts import announce_host
from arena.ladder.models import Ladder
from arena.leagues.models import League
from arena.matches.models import Match
from arena.operations import work
from arena.operations.setup import set_up_site
from arena.play.models import Table
from arena.tournaments.models import Tournament

BOT = """\
import json, sys
print("ćao")
for line in sys.stdin:
    print(json.dumps(json.loads(line)["options"][{}]), flush=True)
"""


def do_jobs(most=1000):
    work.catch_up()
    while most and work.do_next_job(host):
        most -= 1


def rest_ladders():
    Ladder.objects.update(rests_until="2999-01-01T00:00Z", rests_at_revision=10**12)


def upload(name, bot, text):
    made = send(name, "post", "bots/", name=bot, league="class", text=text)["id"]
    do_jobs()
    return made


def tournament(name, format, **fields):
    body = {"name": name, "format": format, "league": "class", "bots": bots, "deals": 1} | fields
    made = send("teacher", "post", "tournaments/", starts_at="2099-01-01T18:00Z", **body)["id"]
    if "repeat" not in fields:
        send("teacher", "post", f"tournaments/{made}/start/")
    return made


set_up_site()
host = announce_host(1, unsafe=False)
add_people("teacher", "author", "teammate", "Đorđe", "đorđe", "absent")

rest_ladders()
send("teacher", "post", "leagues/", name="Class", slug="class", is_public=False, target=1)
work.furnish_new_leagues()
rest_ladders()
league = League.objects.get(slug="class")
Bot.objects.filter(league=league, name__in=["expert", "careful"]).update(retired=True)
for name in list(tokens)[1:]:
    send(name, "post", "leagues/join/", invitation=league.invitation)

team = upload("author", "Шумадинац", BOT.format(0))
upload("author", "Шумадинац", "import missing_library")
upload("author", "Шумадинац", BOT.format(0) + "# tidier\n")
send("teammate", "post", "bots/join/", invitation=Bot.objects.get(pk=team).team_invitation)
bots = [team, upload("Đorđe", "last", BOT.format(-1))]
bots += list(league.bots.filter(name__in=["greedy", "random"]).values_list("pk", flat=True))
upload("đorđe", "broken", "def play(:")

Ladder.objects.filter(league=league).update(rests_until="2000-01-01T00:00Z")
do_jobs(10)
rest_ladders()
do_jobs()

friendly = send("author", "post", "matches/", bots=bots[:2])["id"]
do_jobs()
assert browsers["author"].post(f"/matches/{friendly}/replay/1/review/").status_code < 400
versions = {"new": {"bot": team, "version": 3}, "old": {"bot": team, "version": 1}}
test = send("author", "post", "tests/", **versions, max_games=4)["id"]
do_jobs()

send("teacher", "patch", "leagues/class/", uploads_frozen=True)
run = send("teacher", "post", "leagues/class/closing-runs/", games=8)["id"]
do_jobs()

tournaments = {
    "round_robin": tournament("Autumn", "round_robin", playoff=2),
    "hidden": tournament("Final", "single_elimination", hidden=True, third_place=True),
    "double": tournament("Second chance", "double_elimination"),
}
do_jobs()
send("teacher", "post", f"tournaments/{tournaments['hidden']}/reveal/")
tournaments["series"] = tournament("Fridays", "round_robin", repeat="weekly", zone="Europe/Belgrade")
tournaments["mid_round"] = tournament("Winter", "swiss", rounds=2)
do_jobs(1)
assert Tournament.objects.get(pk=tournaments["mid_round"]).status == "running"

fields = {"seating": 2, "seat": 0, "target": 1, "bot1": bots[1]}
assert browsers["author"].post("/play/?league=class", fields).status_code == 302
table = Table.objects.get()
move = {"step": 0, "card": table.game().round.hands[0][0]}
assert browsers["author"].post(f"/play/{table.key}/decide/", move).status_code == 200

routes = ["leagues/", "leagues/class/members/", "bots/?page_size=200", "matches/?page_size=200", "tokens/"]
routes += ["leaderboard/?league=class", "leaderboard/crosstable/?league=class", "tests/", f"tests/{test}/"]
routes += [f"leagues/class/closing-runs/{run}/{part}" for part in ("", "grades/")]
routes += [f"bots/{team}/{part}" for part in ("", "history/", "opponents/", "statistics/")]
routes += [f"bots/{team}/versions/{number}/source/" for number in (1, 2, 3)]
routes += [f"matches/{friendly}/{part}/" for part in ("record", "logs")]
routes += [f"matches/{match.pk}/record/" for match in Match.objects.filter(status="finished")[::10]]
parts = ("", "standings/", "rounds/", "entries/", "log/")
routes += [f"tournaments/{each}/{part}" for each in tournaments.values() for part in parts]
store(
    "9679027",
    tournaments=tournaments,
    table=table.key,
    reviewed=friendly,
    answers=answers_to("teacher", routes) | answers_to("teammate", routes),
    review=browsers["author"].get(f"/matches/{friendly}/replay/1/review/").json(),
)
