"""Makes `fixtures/71c3fab`: a term of a course, a series, a contest, drafts and people's games."""

from storing import add_people, answers_to, api_of, browsers, send, store  # isort: skip

import io
import json
from datetime import UTC, datetime, timedelta

from arena.courses.closing_runs.running import advance_closing_runs
from arena.courses.gradebook.awards import settle_columns
from arena.courses.milestones.grading import advance_milestones
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, Client, encode_multipart
from django.utils import timezone
from PIL import Image

from arena.bots.models import Bot
from arena.celery import app
from arena.jobs.dispatcher import send_jobs
from arena.jobs.hosts import announce_host
from arena.jobs.life_cycle import is_sent
from arena.jobs.tasks import KINDS
from arena.ladder.models import Ladder
from arena.leagues.models import League
from arena.operations.setup import add_house_bots_to_new_leagues, set_up_site
from arena.play.dealer import Dealer
from arena.play.models import DealerJob, HumanGame
from arena.play.tasks import DEALERS
from arena.tournaments.models import Tournament
from arena.tournaments.running.advancing import advance_tournaments

START = datetime.now(UTC).replace(hour=12, minute=0, second=0, microsecond=0) - timedelta(days=14)
LEAGUE = "leagues/class/"
CLASS_LIST = """\
Indeks,Ime,Prezime,E-mail,Grupa
0007/2026,Ana Marija,Petrović,ana@example.org,A
0012/2026,Борис,Илић,boris@example.org,A
0013/2026,Cveta,Müller,cveta@example.org,B
0021/2026,Dejan,Peña,dejan@example.org,B
0034/2026,Ema,Kiš,ema@example.org,B
,Filip,Savić,filip@example.org,
0055/2026,Nikad,Prijavljen,,A
"""
SKELETON = """\
import json, sys

def seen_cards(request):
    seen = set(request["hand"]) | set(request["table"])
    for pile in request["captured"]:
        seen.update(card for card in pile if card not in seen)
    return sorted(seen, key=lambda card: ("A23456789TJQK".index(card[0]), card[1]))

def answer(request, choose):
    if request["type"] != "play" or len(request["options"]) == 1:
        return request["options"][0]
    try:
        return choose(request["options"], seen_cards(request))
    except (KeyError, IndexError) as error:
        print("fell back:", error, file=sys.stderr)
        return request["options"][-1]

def main(choose):
    while line := sys.stdin.readline():
        print(json.dumps(answer(json.loads(line), choose)), flush=True)
"""
TAKES_MOST = SKELETON + '\nmain(lambda options, seen: max(options, key=lambda o: len(o.get("take", []))))\n'
TAKES_FIRST = (
    SKELETON + '\nmain(lambda options, seen: next((o for o in options if o.get("take")), options[0]))\n'
)
NEVER_TAKES = SKELETON + "\nmain(lambda options, seen: options[-1])\n"
WEIGHS = (
    SKELETON
    + """
def weigh(option, seen):
    cards = [option["card"], *option.get("take", [])]
    if len(cards) == 1:
        return -1 if cards[0][0] in "AT" else 0
    bonus = sum(2 if card == "TD" else 1 for card in cards if card[0] == "A" or card in ("TD", "2C"))
    return bonus * 3 + len(cards) - len(seen) / 100

main(lambda options, seen: sorted(options, key=lambda option: weigh(option, seen))[-1])
"""
)


class Clock(datetime):
    """The time that Django tells, which `go_to` sets forward through the term."""

    offset = START - datetime.now(UTC)

    @classmethod
    def now(cls, tz=None):
        return datetime.now(tz) + cls.offset


def day(number):
    return (START + timedelta(days=number)).isoformat()


def go_to(number):
    Clock.offset = START + timedelta(days=number) - datetime.now(UTC)
    do_jobs()


def do_jobs():
    kinds = [kind for kind in KINDS if kind is not DEALERS]
    while True:
        add_house_bots_to_new_leagues()
        Ladder.objects.update(rests_until="2999-01-01T00:00Z", rests_at_revision=10**12)
        for step in (advance_tournaments, advance_closing_runs, advance_milestones, settle_columns) * 2:
            step()
        host = announce_host(1, unsafe=False)
        send_jobs(host, kinds)
        sent = [(kind, job.pk) for kind in kinds for job in kind.jobs().filter(is_sent(), status="queued")]
        if not sent:
            return
        for kind, job_id in sent:
            kind.run(job_id, host)


def upload(name, bot, text, league="class"):
    made = send(name, "post", "bots/", name=bot, league=league, text=text)["id"]
    do_jobs()
    return made


def post_file(client, path, content, name):
    answer = client.post(path, {"file": SimpleUploadedFile(name, content.encode())})
    assert answer.status_code < 400, answer.text


def milestone(name, due, **terms):
    usual = {"opponent": league.bots.get(name="random").pk, "games": 8, "win_share": 0.5, "points": 10}
    made = send("teacher", "post", f"{LEAGUE}milestones/", name=name, due_at=due, **usual | terms)
    return f"{LEAGUE}milestones/{made['id']}/"


def tournament(name, starts_at, **fields):
    usual = {"format": "round_robin", "league": "class", "deals": 1}
    return send("teacher", "post", "tournaments/", name=name, starts_at=starts_at, **usual | fields)


def apply(name, contest, **fields):
    terms = send("teacher", "get", f"{contest}page/")["terms_hash"]
    send(name, "post", f"{contest}entry/", accept=terms, message=f"This is {name}.", **fields)


def decide(contest, *verdicts):
    waiting = send("teacher", "get", f"{contest}applications/")["results"]
    for application, approve in zip(waiting, verdicts, strict=False):
        route = f"{contest}applications/{application['id']}/decide/"
        send("teacher", "post", route, approve=approve, reason="" if approve else "Too late.")


def save_draft(name, path, text, base):
    code = {
        "files": {"bot.py": text, "beleške.txt": "ćirilica: ђ"},
        "entry": "bot.py",
        "base": base,
        "kept": [],
    }
    form = {"code": json.dumps(code), "revision": 0, "writer": "tab"}
    assert browsers[name].post(f"{path}save/", form).status_code == 200
    return {"owner": name, "path": path, "files": code["files"]}


def play(browser, moves):
    """Starts a game with `random`, and makes so many decisions."""
    fields = {
        "seating": 2,
        "seat": 0,
        "target": 1,
        "bot1": Bot.objects.get(league__slug="basic", name="random").pk,
    }
    assert browser.post("/play/?league=basic", fields).status_code == 302
    game = HumanGame.objects.first()
    DealerJob.objects.update(status="running")
    dealer = Dealer(DealerJob.objects.last(), announce_host(1, unsafe=False))
    while not game.is_over and (moves or game.awaits == "bot"):
        if game.awaits == "person":
            position, moves = game.game().round, moves - 1
            move = {"challenge": "no"}
            if not position.pending:
                card, take = game.game().view().options[0]
                move = {"card": card, "take": " ".join(take)}
            assert browser.post(f"/play/{game.key}/decide/", move | {"step": game.step}).status_code == 200
        dealer.look_around()
        dealer.pause()
        game.refresh_from_db()
    dealer.close()
    HumanGame.objects.update(dealer=None, awake_until=timezone.now())
    DealerJob.objects.all().delete()
    return game.key


timezone.datetime = Clock
app.loader.import_default_modules()
set_up_site()
STUDENTS = ("ana", "boris", "cveta", "dejan", "ema", "filip")
add_people("teacher", "assistant", *STUDENTS, "unlisted")

send(
    "teacher",
    "post",
    "leagues/",
    name="Class",
    slug="class",
    is_public=False,
    target=1,
    house_bots=["random", "greedy"],
)
do_jobs()
league = League.objects.get(slug="class")
post_file(api_of("teacher"), f"/api/v1/{LEAGUE}roster/", CLASS_LIST, "class.csv")
for name in STUDENTS:
    assert (
        browsers[name].post(league.roster.get(email=f"{name}@example.org").invitation_path).status_code == 302
    )
for name in ("assistant", "unlisted"):
    send(name, "post", "leagues/join/", invitation=league.invitation)
assistant = league.memberships.get(user__username="assistant").pk
send("teacher", "patch", f"{LEAGUE}members/{assistant}/", role="assistant")
post_file(browsers["teacher"], "/leagues/class/base-files/", SKELETON, "skeleton.py")
first = milestone("Beat random", day(3), late_days=2, late_penalty=0.15, points=2.5, zone="Europe/Belgrade")
second = milestone("Once more", day(8))
coming = milestone("Still to come", "2099-01-01T12:00Z")

go_to(1)
team = upload("ana", "Шумадинац", WEIGHS)
send("boris", "post", "bots/join/", invitation=Bot.objects.get(pk=team).team_invitation)
late = upload("cveta", "late", NEVER_TAKES)
pinned = upload("dejan", "pinned", TAKES_MOST)
upload("dejan", "pinned", NEVER_TAKES + "# an experiment\n")
send("dejan", "post", f"{first}pin/", bot=pinned, version=1)
send("dejan", "post", f"{coming}pin/", bot=pinned, version=1)
send("ana", "post", f"{first}practice/")
upload("unlisted", "broken", "def play(:")
send("teacher", "post", f"{first}extend/", member="ema", until=day(6), reason="Ill.")
go_to(3.5)
upload("cveta", "late", TAKES_FIRST)
go_to(5.5)
copy = upload("ema", "copy", WEIGHS.replace("bonus", "extra").replace("weigh", "value"))
go_to(8.5)
send("teacher", "post", f"{first}release/")
send("assistant", "post", f"{second}override/", member="dejan", points=6.25, reason="Defended orally.")
send(
    "teacher", "post", f"{coming}extend/", member="ana", until="2099-02-01T12:00Z", team=True, reason="Away."
)
bots = [team, late, pinned, copy]

cup = tournament("Cup", day(9), bots=bots)["id"]
go_to(9.1)
send("teacher", "patch", LEAGUE, uploads_frozen=True)
run = send("teacher", "post", f"{LEAGUE}closing-runs/", games=8)["id"]
do_jobs()
send("teacher", "patch", LEAGUE, uploads_frozen=False)
columns = f"{LEAGUE}gradebook-columns/"
send("teacher", "post", columns, name="Cup", tournament=cup, by_place=[10, 7.5], for_playing=1)
send("teacher", "post", columns, name="Closing run", closing_run=run, by_place=[5, 3.33], per_house_bot=2)
go_to(10)
# He joins once all is settled, and has earned nothing of it.
send("filip", "post", "bots/join/", invitation=Bot.objects.get(pk=late).team_invitation)
send("teacher", "post", f"{LEAGUE}similarity/")

weekly = tournament("Fridays", "2099-01-02T18:00", bots=bots[:3], repeat="weekly", zone="Europe/Belgrade")
series = f"series/{weekly['series']}/"
send("teacher", "patch", series, points=[5, 3, 1])
send("teacher", "patch", f"tournaments/{weekly['id']}/page/", text="Every *Friday*.")
send("teacher", "post", f"tournaments/{weekly['id']}/start/")
do_jobs()
dates = [date["date"] for date in send("teacher", "get", series)["dates"]]
send("teacher", "post", f"{series}move/", date=dates[1], starts_at="2099-01-17T10:00")
send("teacher", "post", f"{series}skip/", date=dates[2])

send("teacher", "post", "leagues/", name="Open", slug="open", is_public=True, target=1, house_bots=["greedy"])
contest = "leagues/open/"
send(
    "teacher",
    "patch",
    f"{contest}page/",
    text="# Prizes\n\n| 1. | a deck |\n|-|-|",
    terms="Old terms.",
    needs_approval=True,
)
logo = io.BytesIO()
Image.new("RGB", (8, 8), "green").save(logo, "PNG")
form = encode_multipart(BOUNDARY, {"logo": SimpleUploadedFile("logo.png", logo.getvalue())})
assert api_of("teacher").patch(f"/api/v1/{contest}page/", form, MULTIPART_CONTENT).status_code == 200
apply("ana", contest)
send("teacher", "patch", f"{contest}page/", terms="Play **fair**.")
for name in ("ana", "boris", "cveta", "dejan", "ema"):
    apply(name, contest)
decide(contest, True, True, True, False)
final = tournament("Final", "2099-03-01T18:00Z", league="open", format="single_elimination", hidden=True)[
    "id"
]
send("teacher", "patch", f"tournaments/{final}/page/", terms="Be there.", needs_approval=True)
for name in ("ana", "boris", "cveta"):
    apply(name, f"tournaments/{final}/", bot=upload(name, "entrant", TAKES_MOST, "open"))
decide(f"tournaments/{final}/", True, False)
send("teacher", "post", f"{contest}announcements/", title="Добро дошли", text="See the *terms*.")

go_to(13)
drafts = [
    save_draft("ana", f"/bots/{team}/editor/", WEIGHS + "# not yet submitted\n", 1),
    save_draft("ana", "/leagues/class/editor/python/", "print('a new bot')\n", 0),
]
games = {
    "finished": play(browsers["ana"], 100),
    "open": play(browsers["ana"], 2),
    "visitor's": play(Client(), 1),
}
do_jobs()

milestones = [first, second, coming]
own = [f"{each}{part}" for each in milestones for part in ("", "results/")] + [
    f"{first}practice/",
    series,
    f"{series}table/",
]
own += [
    "bots/?page_size=200",
    "tournaments/",
    f"bots/{team}/versions/1/source/",
    f"tournaments/{cup}/standings/",
]
routes = [*own, "leagues/", "matches/?page_size=200", columns]
routes += [
    f"{LEAGUE}{part}/"
    for part in ("roster", "members", "log", "gradebook", "similarity", f"closing-runs/{run}/grades")
]
for each in Tournament.objects.order_by("pk"):
    routes += [f"tournaments/{each.pk}/{part}/" for part in ("standings", "rounds", "entries", "log", "page")]
routes += [f"{contest}{part}/" for part in ("page", "applications", "announcements", "members")]
routes += [f"tournaments/{final}/applications/"]
store(
    "71c3fab",
    milestones=milestones,
    series=weekly["series"],
    drafts=drafts,
    games=games,
    frames=browsers["ana"].get(f"/play/{games['finished']}/replay/frames/").json(),
    steps={name: HumanGame.objects.get(key=key).step for name, key in games.items()},
    acceptances=browsers["teacher"].get("/leagues/open/accepted-terms.csv").text,
    answers=answers_to("teacher", routes) | answers_to("boris", own),
)
