"""Sets tournaments up through the API, and plays them with made-up results or in the real sandbox."""

from datetime import timedelta

from django.utils import timezone

from arena.matches.models import Match
from arena.tournaments.models import Tournament
from tests.arena.helpers.results import claimed, finish, made_up_version
from tests.arena.helpers.steps import advance_tournaments


def later(**delta):
    return (timezone.now() + timedelta(**delta)).isoformat()


def made_up_bots(league, person, count):
    versions = [made_up_version(league, person.user, f"bot {number + 1}") for number in range(count)]
    return list(league.bots.filter(active_version__in=versions))


def ask(organiser, bots=(), **settings):
    body = {"name": "Cup", "format": "round_robin", "starts_at": later(seconds=-1)} | settings
    return organiser.send(
        "post", "tournaments/", **body, **({"bots": [bot.pk for bot in bots]} if bots else {})
    )


class Cup:
    def __init__(self, organiser, bots=(), **settings):
        made = ask(organiser, bots, **settings)
        assert made.status_code == 201, made.text
        self.organiser, self.bots, self.id = organiser, list(bots), made.json()["id"]
        advance_tournaments()

    @property
    def row(self):
        return Tournament.objects.get(pk=self.id)

    @property
    def status(self):
        return self.row.status

    @property
    def matches(self):
        return Match.objects.filter(fixture__tournament=self.id).order_by("pk")

    @property
    def queued(self):
        return list(self.matches.filter(status="queued"))

    def get(self, route, person=None):
        answer = (person or self.organiser).api.get(f"/api/v1/tournaments/{self.id}/{route}")
        assert answer.status_code == 200, answer.text
        return answer.json().get("results", answer.json())

    def post(self, route, person=None, **body):
        return (person or self.organiser).send("post", f"tournaments/{self.id}/{route}/", **body)

    def act(self, route, person=None, **body):
        answer = self.post(route, person, **body)
        assert answer.status_code < 300, answer.text

    def page(self, route="", person=None):
        answer = (person or self.organiser).browser.get(f"/tournaments/{self.id}/{route}")
        assert answer.status_code == 200
        return answer.text

    @property
    def table(self):
        return [(row["rank"], row["name"], row["points"]) for row in self.get("standings/")]

    @property
    def log(self):
        return [event["text"] for event in reversed(self.get("log/"))]

    def play(self, match, upset=False):
        """The bot that was made first wins."""
        first, second = match.participants.all()
        finish(claimed(match), 6 if (first.bot_id < second.bot_id) != upset else 2)
        advance_tournaments()

    def play_on(self, most=10_000):
        while most and self.queued:
            self.play(self.queued[0])
            most -= 1

    def play_for_real(self, worker):
        while self.queued:
            worker.play_all()
            advance_tournaments()
