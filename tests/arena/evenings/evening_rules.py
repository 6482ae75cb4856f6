"""The contest machine's rules for a daily series of evenings, with the small model that checks them."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.test import Client
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from arena.leagues.models import League, Notice
from arena.translation.phrases import say
from tests.arena.evenings.evenings import Night
from tests.arena.play.tables import play_on

SLUG, DEALS, LENGTH = "classic", 2, timedelta(hours=14)
FORFEIT = -49
"""Under the classic rules: 22 points in cards, 3 for most cards and 24 sweeps."""
POINTS = {1: 10, 2: 8, 3: 6}
players = st.sampled_from(["ana", "boris", "vera"])


@dataclass
class Date:
    night: Night
    opens: datetime
    closes: datetime
    members_only: bool
    status: str = "scheduled"
    leads: dict = field(default_factory=dict)
    """By name, for each finished deal."""
    under_way: dict = field(default_factory=dict)
    tables: dict = field(default_factory=dict)
    """The finished ones, by name."""
    struck: set = field(default_factory=set)

    def finish(self, name, lead):
        self.leads[name].append(lead)
        self.tables[name] = self.under_way.pop(name)

    def close(self):
        self.status = "closed"
        for name in list(self.under_way):
            self.finish(name, FORFEIT)

    def places(self):
        merits = {
            name: sum(own) + FORFEIT * (DEALS - len(own))
            for name, own in self.leads.items()
            if name not in self.struck
        }
        return {
            name: 1 + sum(other > own for other in merits.values())
            for name, own in merits.items()
            if any(lead != FORFEIT for lead in self.leads[name])
        }


class EveningRules(RuleBasedStateMachine):
    """It shares the machine's `teacher`, `people`, `deleted` and clock."""

    evenings = ()

    @initialize(members_only=st.booleans())
    def schedule_evenings(self, members_only):
        opens = self.first_opening = timezone.now().replace(microsecond=0)
        times = {"opens_at": opens.isoformat(), "closes_at": (opens + LENGTH).isoformat()}
        night = Night(self.teacher, SLUG, deals=DEALS, repeat="daily", members_only=members_only, **times)
        self.evening_series, self.members_only = f"series/{night.get()['series']}/", members_only
        self.evenings, self.members, self.evenings_seen = (
            [Date(night, opens, opens + LENGTH, members_only)],
            set(),
            None,
        )
        self.join_the_club("ana")
        self.follow_the_clock()

    def follow_the_clock(self):
        for date in self.evenings:
            if date.status != "closed":
                for name in self.deleted:
                    for held in (date.leads, date.under_way):
                        held.pop(name, None)
            if date.status == "scheduled" and date.opens <= timezone.now():
                date.status = "open"
                date.night.get()  # the tick, which makes the next date
                self.read_next_date()
            if date.status == "open" and date.closes <= timezone.now():
                date.close()

    def read_next_date(self):
        days = (timezone.now() - self.first_opening).days + 1
        listed = self.teacher.send("get", self.evening_series).json()["dates"][0]
        opens = self.first_opening + timedelta(days=days)
        assert datetime.fromisoformat(listed["starts_at"]) == opens
        self.evenings.append(
            Date(Night(self.teacher, SLUG, listed["evening"]), opens, opens + LENGTH, self.members_only)
        )

    def latest_evening(self):
        return self.evenings[-2]

    @rule(name=players)
    def join_the_club(self, name):
        if name not in self.deleted:
            self.people[name].join(League.objects.get(slug=SLUG))
            self.members.add(name)

    @rule(name=players, how=st.sampled_from(["well", "badly", "halfway", "give up"]))
    def play_a_deal(self, name, how):
        date = self.latest_evening()
        if name in self.deleted:
            return
        is_admitted = name in self.members or not date.members_only
        may_play = date.status == "open" and is_admitted and name not in date.struck
        seated = date.night.sit(self.people[name])
        assert seated.status_code == (201 if may_play and len(date.leads.get(name, ())) < DEALS else 400)
        if seated.status_code == 400:
            return
        table, seat = seated.json()["id"], seated.json()["seat"]
        assert date.under_way.setdefault(name, table) == table, "a second try"
        assert seat == len(date.leads.setdefault(name, [])) % 2
        if how == "halfway":
            play_on(table, 1)
        elif how == "give up":
            self.send(self.people[name], "post", f"tables/{table}/leave/")
            date.finish(name, FORFEIT)
        else:
            scores = play_on(table, weak_seat=1 - seat if how == "well" else seat).game().scores
            date.finish(name, scores[seat] - scores[1 - seat])

    @precondition(lambda self: any(date.leads for date in self.evenings))
    @rule(name=players, which=st.integers(0, 3), struck=st.booleans())
    def strike_or_restore_a_result(self, name, which, struck):
        played = [date for date in self.evenings if date.leads]
        date = played[which % len(played)]
        has_played = name in date.leads and name not in self.deleted
        self.send(
            self.teacher, "post", f"{date.night.route}strike/", member=name, struck=struck, works=has_played
        )
        if has_played:
            date.struck = date.struck | {name} if struck else date.struck - {name}

    @rule(act=st.sampled_from(["close", "cancel", "extend", "extend", "admit", "admit"]))
    def manage_the_evening(self, act):
        date = self.latest_evening()
        route, is_open = date.night.route, date.status == "open"
        if act == "extend":
            later = date.closes + timedelta(hours=2)
            self.send(self.teacher, "patch", route, closes_at=later.isoformat(), works=is_open)
            date.closes = later if is_open else date.closes
        elif act == "admit":
            self.members_only = self.evenings[-1].members_only = not self.members_only
            self.send(self.teacher, "patch", self.evenings[-1].night.route, members_only=self.members_only)
        else:
            is_repeat = date.status == {"close": "closed", "cancel": "cancelled"}[act]
            self.send(self.teacher, "post", f"{route}{act}/", works=is_open or is_repeat)
            if is_open and act == "close":
                date.close()
            elif is_open:
                date.status, date.under_way = "cancelled", {}

    @invariant()
    def evenings_hold(self):
        self.follow_the_clock()
        before, self.evenings_seen = self.evenings_seen, repr((self.evenings, self.deleted))
        if before == self.evenings_seen:
            return
        season = {}
        for date in self.evenings:
            self.evening_agrees(date)
            for name, place in date.places().items() if date.status == "closed" else ():
                if name not in self.deleted:
                    season[name] = season.get(name, 0) + POINTS[place]
        table = self.teacher.send("get", f"{self.evening_series}table/").json()["results"]
        assert {row["name"]: row["points"] for row in table} == season

    def evening_agrees(self, date):
        shown = date.night.get()
        assert (shown["status"], shown["members_only"]) == (date.status, date.members_only)
        assert (shown["seed"] is not None) == (date.status == "closed")
        if not date.leads:
            return
        places = {name: place for name, place in date.places().items() if name not in self.deleted}
        listed = date.leads.keys() - date.struck - set(self.deleted)
        due = [(places.get(name), name, sum(date.leads[name]), len(date.leads[name])) for name in listed]
        assert Counter(date.night.standings()) == Counter(due)
        for name, table in date.tables.items():
            is_public = Client().get(f"/api/v1/tables/{table}/record/").status_code == 200
            assert is_public == (date.status != "open" and name not in self.deleted)
        for notice in Notice.objects.filter(path=date.night.page, read=False).select_related("user"):
            text, name = say(notice.text), notice.user.username
            if "your place is" in text:
                assert f"is {places.get(name)}." in text, text
            else:
                assert ("cancelled" in text and date.status == "cancelled") or ("struck" in text) == (
                    name in date.struck
                )
