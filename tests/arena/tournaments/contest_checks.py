"""Compares what the site shows of a series with `contest_model`."""

import csv
import io
import re
from datetime import datetime

import icalendar
from django.test import Client

from arena.leagues.models import Notice
from arena.translation.phrases import moment, say
from tests.arena.tournaments.contest_model import COMING

STARTED = ("running", "paused", "finished")


class Site:
    """The series as its organiser and a visitor read it."""

    def __init__(self, teacher, series, contest):
        self.teacher, self.series, self.contest, self.visitor = teacher, series, contest, Client()
        self.ids = {}
        """The tournament of each date that has one, by the date's number."""

    def get(self, path, *, as_organiser=False):
        answer = (self.teacher.api if as_organiser else self.visitor).get(f"/api/v1/{path}")
        assert answer.status_code == 200, answer.text
        return answer.json().get("results", answer.json())

    def route(self, date, rest=""):
        return f"tournaments/{self.ids[date.number]}/{rest}"

    def read_dates(self):
        listed = self.get(f"series/{self.series}/")["dates"]
        self.ids |= {each["date"]: each["tournament"] for each in listed if each["tournament"]}
        return listed

    def dates_are_as_planned(self):
        held = [each for each in self.read_dates() if not each["skipped"]]
        expected = [(date.number, date.expected_start) for date in self.contest.having("scheduled")[:8]]
        assert [(each["date"], datetime.fromisoformat(each["starts_at"])) for each in held] == expected
        assert held[0]["tournament"], "the next date can be entered"

    def calendar_agrees(self):
        feed = icalendar.Calendar.from_ical(self.visitor.get("/leagues/basic/tournaments.ics").content)
        starts = {each.start for each in feed.events if each["status"] != "CANCELLED"}
        assert starts >= {date.expected_start for date in self.contest.having("scheduled")[:8]}
        assert not starts & {date.expected_start for date in self.contest.having("skipped")}

    def settings_hold(self, date):
        shown = self.get(self.route(date)) | self.get(self.route(date, "page/"))
        expected = self.contest.settings_of(date)
        if date.status in STARTED:
            expected["hidden"] = date.is_hidden
        assert shown["status"] == {"skipped": "cancelled"}.get(date.status, date.status)
        assert {name: shown[name] for name in expected} == expected, "a date's settings"

    def only_the_admitted_are_in(self, date):
        entries = self.get(self.route(date, "entries/"), as_organiser=True)
        expected = {bot: (entry.state, entry.is_guest) for bot, entry in date.entries.items()}
        assert {each["bot"]: (each["state"], each["guest"]) for each in entries} == expected, "entries"
        applications = self.get(self.route(date, "applications/"), as_organiser=True)
        expected = {bot: each.state for bot, each in date.applications.items()}
        assert {each["bot"]: each["state"] for each in applications} == expected, "applications"

    def nothing_hidden_shows(self, date):
        pairings = [each for one in self.get(self.route(date, "rounds/")) for each in one["pairings"]]
        known = [each for each in pairings if each["decided_by"] and len(each["sides"]) == 2]
        matches = self.get(f"matches/?tournament={self.ids[date.number]}")
        assert len(known) == date.revealed >= len(matches), "results that are public"
        assert sum(row["points"] for row in self.get(self.route(date, "standings/"))) <= date.revealed
        assert self.visitor.get(f"/api/v1/{self.route(date, 'standings/?peek=1')}").status_code in (401, 403)
        assert self.visitor.get(f"/api/v1/{self.route(date, 'archive/')}").status_code == 404

    def standings_agree(self, date):
        rows = self.get(self.route(date, "standings/"))
        assert {row["bot"]: row["version"] for row in rows} == {
            bot: date.entries[bot].version for bot in date.starters
        }
        if date.places:
            entered = [row for row in rows if row["state"] == "entered"]
            assert [(row["rank"], row["bot"]) for row in entered] == list(enumerate(date.bots("entered"), 1))
            assert {row["bot"]: row["place"] for row in entered if row["place"]} == date.places
        text = self.visitor.get(f"/api/v1/{self.route(date, 'standings/csv/')}").content.decode("utf-8-sig")
        assert [
            (int(row["rank"]), row["name"], float(row["points"])) for row in csv.DictReader(io.StringIO(text))
        ] == [(row["rank"], row["name"], row["points"]) for row in rows]
        if date.places:
            page = self.visitor.get(f"/{self.route(date, 'crosstable/')}").text
            in_order = dict.fromkeys(map(int, re.findall(r'href="/bots/(\d+)/"', page)))
            assert list(in_order) == [row["bot"] for row in rows], "the page's order"

    def seasons_keep_their_points(self):
        for season in range(1, len(self.contest.points) + 1):
            rows = self.get(f"series/{self.series}/table/?season={season}")
            assert {row["bot"]: row["points"] for row in rows} == self.contest.season_table(season), "season"

    def trophies_are_for_the_team_of_the_time(self, name):
        page = self.visitor.get(f"/people/{name}/").text.partition("<h2>Trophies")[2]
        shown = {int(each) for each in re.findall(r'href="/tournaments/(\d+)/"', page)}
        assert shown == {self.ids[number] for number in self.contest.trophies_of(name)}, "trophies"

    def notices_are_true(self):
        """Checks every unread one, however old, since it is still at the top of its reader's pages."""
        dates = {self.ids.get(date.number): date for date in self.contest.dates}
        for notice in (
            Notice.objects.filter(read=False).exclude(path__startswith="/evenings/").select_related("user")
        ):
            text = say(notice.text)
            parts = re.fullmatch(r"(.+?\(UTC\)), in [^.]+\. (.+)", text, re.DOTALL)
            assert parts, f"names no date: {text}"
            about = re.match(r"/tournaments/(\d+)/", notice.path)
            meant = [dates[int(about[1])]] if about else self.contest.dates
            named = [date for date in meant if parts[1] in map(moment, date.known_as)]
            assert any(self._is_true(date, notice.user.username, parts[2]) for date in named), text

    def _is_true(self, date, reader, text):
        def says(pattern):
            return re.match(pattern, text)

        if found := says(r"The start is now (.+?\))(?:, and the deadline (.+?\)))?\."):
            is_coming = date.status == "scheduled" and found[1] == moment(date.expected_start)
            return is_coming and (not found[2] or self._is_their_deadline(date, reader, found[2]))
        if found := says(r"The deadline for b(\d+) is now (.+)\."):
            bot = self._bot(found[1])
            return bot in date.entries and found[2] == moment(date.deadline_of(bot))
        if found := says(r"Cancelled\. .*?(?:The next date is (.+?\))|$)"):
            following = moment(self.contest.next_after(date).expected_start)
            return date.status in ("skipped", "cancelled") and found[1] in (None, following)
        if found := says(r"It has started\. b(\d+) plays with version (\d+)"):
            return date.status in STARTED[:2] and date.entries[self._bot(found[1])].version == int(found[2])
        if found := says(r"It has started without b(\d+)"):
            return date.status not in COMING and self._bot(found[1]) not in date.entries
        if found := says(r"It is over\. b(\d+) is in place (\d+) of (\d+)"):
            return (date.places.get(self._bot(found[1])), len(date.starters)) == (
                int(found[2]),
                int(found[3]),
            )
        if found := says(r"b(\d+) (is left out|has been disqualified)"):
            return self._bot(found[1]) in date.bots("left_out" if "left" in found[2] else "disqualified")
        if found := says(r"b(\d+) has been withdrawn"):
            return self._bot(found[1]) not in date.entries
        if says("Your application has been approved"):
            return bool(set(date.applied("approved")) & set(date.entries))
        if says("Your application has been declined"):
            return bool(date.applied("declined"))
        if says("Applications are waiting"):
            return bool(date.applied("waiting"))
        return bool(says("It takes place after all")) and date.status == "scheduled"

    def _is_their_deadline(self, date, reader, told):
        """The common one is theirs, unless an extension of all their bots has been told to them since."""
        theirs = [date.deadline_of(pk) for pk, bot in self.contest.bots.items() if bot.has_had(reader)]
        latest = (
            Notice.objects.filter(user__username=reader, path=f"/{self.route(date)}").order_by("pk").last()
        )
        return told == moment(date.deadline) and (
            date.deadline in theirs or "deadline for" in say(latest.text)
        )

    def _bot(self, number):
        """Bots are named b0, b1 and so on, by age."""
        return list(self.contest.bots)[int(number)]
