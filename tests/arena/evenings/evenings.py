"""An evening, as its organiser and its players reach it through the API."""

from datetime import timedelta

from django.utils import timezone

from arena.bots.models import Bot
from arena.evenings.models import Evening
from tests.arena.play.tables import play_on


def after(**span):
    return (timezone.now() + timedelta(**span)).isoformat()


def ask_for_evening(organiser, slug="basic", **given):
    greedy = Bot.objects.filter(league__slug=slug, name="greedy").first()
    usual = {
        "name": "Club night",
        "opponent": greedy.pk,
        "deals": 2,
        "opens_at": after(),
        "closes_at": after(hours=2),
    }
    return organiser.send("post", f"leagues/{slug}/evenings/", **usual | given)


class Night:
    def __init__(self, organiser, slug="basic", evening_id=None, **given):
        if evening_id is None:
            made = ask_for_evening(organiser, slug, **given)
            assert made.status_code == 201, made.text
            evening_id = made.json()["id"]
        self.organiser, self.id = organiser, evening_id
        self.route, self.page = f"leagues/{slug}/evenings/{self.id}/", f"/evenings/{self.id}/"

    @property
    def row(self):
        return Evening.objects.get(pk=self.id)

    def get(self, rest=""):
        return self.organiser.api.get(f"/api/v1/{self.route}{rest}").json()

    def act(self, name, **body):
        return self.organiser.send("post", f"{self.route}{name}/", **body)

    def edit(self, **body):
        return self.organiser.send("patch", self.route, **body)

    def sit(self, person):
        return person.send("post", "tables/", evening=self.id)

    def play(self, person, *, well=True):
        """Plays their next deal to its end. Returns the table, and their lead by its scores."""
        seated = self.sit(person)
        assert seated.status_code == 201, seated.text
        seat = seated.json()["seat"]
        table = play_on(seated.json()["id"], weak_seat=1 - seat if well else seat)
        scores = table.game().scores
        return table, scores[seat] - scores[1 - seat]

    def standings(self):
        return [tuple(row.values()) for row in self.get("standings/")["results"]]
