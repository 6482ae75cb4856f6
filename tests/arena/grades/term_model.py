"""The rules of docs/organisers/courses.md for one milestone, written without any of the site's code."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

DAY = timedelta(days=1)
POINTS, PENALTY, LATE_DAYS = Decimal("2.5"), Decimal("0.15"), 1


@dataclass(frozen=True)
class Upload:
    bot: int
    number: int
    at: datetime
    is_strong: bool


@dataclass
class Term:
    due_at: datetime
    uploads: list = field(default_factory=list)
    stays: list = field(default_factory=list)
    """[student, bot, joined, left], for each time that someone was in a team."""
    rests: list = field(default_factory=list)
    """[bot, retired, returned]."""
    pins: list = field(default_factory=list)
    """(bot, upload or None, made, the deadline that it was made for, who made it)."""
    own_extensions: dict = field(default_factory=dict)
    extensions: dict = field(default_factory=dict)
    overrides: dict = field(default_factory=dict)
    tries: dict = field(default_factory=dict)
    """By student: (upload, when it counts from). A try that was earned stays when a deadline moves."""

    def team(self, bot, when):
        return [
            who for who, each, start, end in self.stays if each == bot and start <= when < (end or when + DAY)
        ]

    def is_retired(self, bot, when):
        return any(each == bot and start <= when < (end or when + DAY) for each, start, end in self.rests)

    def bots_of(self, student, when):
        """Gives the student's bots that were not retired, with when they joined."""
        return {
            bot: start
            for who, bot, start, end in self.stays
            if who == student and start <= when < (end or when + DAY) and not self.is_retired(bot, when)
        }

    def deadline(self, student):
        return max(self.due_at, self.extensions.get(student) or self.due_at)

    def cutoffs(self, student):
        return [self.deadline(student) + days * DAY for days in range(LATE_DAYS + 1)]

    def pins_of(self, student, when):
        """Gives the pins that stand. The last holds for the student."""
        last = {pin[0]: pin for pin in self.pins if pin[2] <= when}
        standing = [pin for bot, pin in last.items() if pin[1] and bot in self.bots_of(student, when)]
        return sorted(standing, key=lambda pin: (pin[4] == student, pin[2]))

    def keep_late_tries(self, student, now):
        if self.deadline(student) < now <= self.cutoffs(student)[-1] and self.earned(student, now) is None:
            self.tries[student] |= self.tries_at(student, now)

    def tries_at(self, student, cutoff):
        bots, is_late = self.bots_of(student, cutoff), cutoff > self.deadline(student)
        uploads = [each for each in self.uploads if each.bot in bots and each.at <= cutoff]
        of_the_day = [each for each in uploads if is_late and each.at > self.deadline(student)]
        played, pin = of_the_day[-5:] or uploads[-1:], [None, *self.pins_of(student, cutoff)][-1]
        if pin and not is_late:
            played = [each for each in played if each.at > pin[3]]
        tries = {(each, max(each.at, bots[each.bot])) for each in played}
        if pin and pin[1] not in played:
            tries.add((pin[1], max(pin[2], bots[pin[0]])))
        return tries

    def earned(self, student, now):
        """Gives the points that the games give, or None while they are open."""
        cutoffs, tries = self.cutoffs(student), self.tries.setdefault(student, set())
        for days, cutoff in enumerate(cutoffs):
            if cutoff <= now:
                tries |= self.tries_at(student, cutoff)
            if (cutoff <= now or not days) and any(each.is_strong and at <= cutoff for each, at in tries):
                return float((POINTS * (1 - days * PENALTY)).quantize(Decimal("0.01"), ROUND_HALF_UP))
        return 0 if cutoffs[-1] <= now else None

    def points(self, student, now):
        return self.overrides.get(student, self.earned(student, now))
