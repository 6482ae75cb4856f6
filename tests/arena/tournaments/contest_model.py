"""What docs/organisers says of a daily series of round robins. It imports nothing of the site's.

The older bot wins every match, so a date's places follow from its field.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta

NOTICE = timedelta(hours=2)
"""From a date's deadline to its start."""
COMING = ("scheduled", "skipped")


@dataclass
class Bot:
    stays: list
    """Each is [person, since, until]."""
    uploads: list = field(default_factory=list)
    """When each version arrived."""
    is_retired: bool = False

    def team(self, when=None):
        if when is None:
            return [name for name, _, until in self.stays if not until]
        return [name for name, since, until in self.stays if since <= when and not (until and until <= when)]

    def has_had(self, name):
        return any(stay[0] == name for stay in self.stays)

    def leave(self, name, now):
        next(stay for stay in self.stays if stay[0] == name and not stay[2])[2] = now


@dataclass
class Entry:
    pin: int | None = None
    extended_to: datetime | None = None
    version: int | None = None
    state: str = "entered"
    is_guest: bool = False


@dataclass
class Application:
    by: str
    state: str = "waiting"


@dataclass
class Date:
    number: int
    starts_at: datetime
    deadline: datetime
    status: str = "scheduled"
    own: dict = field(default_factory=dict)
    """The settings that don't follow the series. From the start on, that is all of them."""
    entries: dict = field(default_factory=dict)
    withdrawn: dict = field(default_factory=dict)
    """The entries that were taken out before the start."""
    applications: dict = field(default_factory=dict)
    accepted: set = field(default_factory=set)
    known_as: set = field(default_factory=set)
    """Every start that it has had."""
    has_started: bool = False
    season: int = 0
    revealed: int = 0
    """How many of its matches have been revealed."""
    scene: str = "board"

    @property
    def expected_start(self):
        return max([self.starts_at, *(each.extended_to or self.starts_at for each in self.entries.values())])

    def deadline_of(self, bot):
        entry = self.entries.get(bot)
        return max(self.deadline, (entry and entry.extended_to) or self.deadline)

    def bots(self, *states):
        return sorted(bot for bot, entry in self.entries.items() if entry.state in states)

    def applied(self, state):
        return [bot for bot, each in self.applications.items() if each.state == state]

    def set_applications(self, old, new):
        for bot in self.applied(old):
            self.applications[bot].state = new

    @property
    def starters(self):
        return self.bots("entered", "disqualified")

    @property
    def match_count(self):
        return len(self.starters) * (len(self.starters) - 1) // 2

    @property
    def is_hidden(self):
        return self.own["hidden"] and self.revealed < self.match_count

    @property
    def places(self):
        """The public ones, by bot."""
        is_public = self.status == "finished" and not self.is_hidden
        competing = [bot for bot in self.bots("entered") if not self.entries[bot].is_guest]
        return {bot: place for place, bot in enumerate(competing, 1)} if is_public else {}

    def reveal_round(self):
        per_round = len(self.starters) // 2
        self.revealed += per_round - self.revealed % per_round

    def press(self, key):
        """Follows the presenter's key on the stage of a finished, hidden date."""
        if key == "next":
            self.revealed += self.scene == "pairing"
            self.scene = {"board": "pairing", "pairing": "result", "result": "board"}[self.scene]
        elif self.scene != "result" or self.revealed % (len(self.starters) // 2):
            self.reveal_round()
            self.scene = "board"


class Contest:
    def __init__(self, first_start, settings):
        starts = [first_start + timedelta(days=day) for day in range(80)]
        self.dates = [Date(number, at, at - NOTICE, known_as={at}) for number, at in enumerate(starts, 1)]
        self.settings, self.bots = settings, {}
        self.points = [[10, 8, 6, 5, 4, 3, 2, 1]]
        """For each season."""

    def settings_of(self, date):
        return self.settings | date.own

    def change(self, date, name, value, *, alone):
        if not alone:
            self.settings[name] = value
        date.own.pop(name, None)
        if value != self.settings[name]:
            date.own[name] = value

    def having(self, *statuses):
        found = [date for date in self.dates if date.status in statuses]
        return sorted(found, key=lambda date: date.expected_start)

    def bots_of(self, name):
        return [number for number, bot in self.bots.items() if name in bot.team()]

    def next_after(self, skipped):
        return next(each for each in self.having("scheduled") if each.expected_start > skipped.starts_at)

    def ask_to_enter(self, date, name, bot, now, *, may_apply):
        """Gives an owner's request its answer: entered, waiting or refused."""
        settings, team = self.settings_of(date), set(self.bots[bot].team())
        if settings["terms"] and (name, settings["terms"]) not in date.accepted:
            return "refused"
        taken = set(date.entries)
        if settings["needs_approval"]:
            if not may_apply:
                return "refused"
            if bot in date.applied("waiting"):
                return "waiting"
            if any(each == bot or date.applications[each].by in team for each in date.applied("declined")):
                return "refused"
            taken |= set(date.applied("waiting"))
        if now >= date.deadline or any(team & set(self.bots[each].team()) for each in taken):
            return "refused"
        if settings["needs_approval"]:
            date.applications[bot] = Application(name)
            return "waiting"
        self.enter(date, bot)
        return "entered"

    def enter(self, date, bot):
        earlier = [each.entries[bot] for each in self.dates[: date.number - 1] if bot in each.entries]
        last = date.withdrawn.get(bot, earlier[-1] if earlier else Entry())
        date.entries[bot] = Entry(is_guest=last.is_guest)
        if bot in date.applications:
            date.applications[bot].state = "approved"

    def switch_guest(self, date, bot):
        is_guest = date.entries[bot].is_guest = not date.entries[bot].is_guest
        for later in self.dates[date.number :]:
            if later.has_started and bot in later.entries:
                break
            for held in (later.entries, later.withdrawn):
                if bot in held:
                    held[bot].is_guest = is_guest

    def start(self, date):
        date.own, date.season = self.settings_of(date), len(self.points)
        for bot, entry in date.entries.items():
            in_time = sum(at <= date.deadline_of(bot) for at in self.bots[bot].uploads)
            if in_time and not self.bots[bot].is_retired:
                entry.version = entry.pin or in_time
            else:
                entry.state = "left_out"
        date.status = "running" if len(date.starters) > 1 else "cancelled"
        date.has_started = date.status == "running"
        date.set_applications("waiting", "unanswered")

    def delete_account(self, name, now):
        """A team's application passes to a teammate, unless it was declined."""
        for bot in map(self.bots.get, self.bots_of(name)):
            if len(bot.team()) > 1:
                bot.leave(name, now)
            else:
                bot.is_retired = True
        for date in self.dates:
            for bot, application in list(date.applications.items()):
                if application.by == name and (self.bots[bot].is_retired or application.state == "declined"):
                    del date.applications[bot]
                elif application.by == name:
                    application.by = self.bots[bot].team()[0]

    def season_table(self, season):
        points, totals = self.points[season - 1], Counter()
        for date in self.dates:
            for bot, place in date.places.items() if date.season == season else ():
                totals[bot] += points[place - 1] if place <= len(points) else 0
        return dict(totals)

    def trophies_of(self, name):
        return {
            date.number
            for date in self.having("finished")
            for bot, place in date.places.items()
            if place <= 3 and name in self.bots[bot].team(date.deadline_of(bot))
        }
