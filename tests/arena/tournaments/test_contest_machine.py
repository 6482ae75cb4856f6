"""A series' acts in random order, checked after each against `contest_model`. A new act is one more rule."""

from datetime import timedelta

import pytest
from django.core.cache import caches
from django.db import transaction
from django.utils import timezone
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from arena.bots.models import Bot as StoredBot
from tests.arena.conftest import Person
from tests.arena.evenings.evening_rules import EveningRules
from tests.arena.helpers.results import made_up_version
from tests.arena.tournaments.contest_checks import STARTED, Site
from tests.arena.tournaments.contest_model import COMING, NOTICE, Bot, Contest
from tests.arena.tournaments.cups import Cup

PEOPLE = ["ana", "boris", "vera"]
MAX_BOTS = 4
CHANGES = [
    *(("name", name) for name in ("Cup", "Gala")),
    *(("terms", terms) for terms in ("", "Be there.", "Be fair.")),
    *((name, is_on) for name in ("hidden", "needs_approval") for is_on in (True, False)),
]
names, picks, flags = st.sampled_from(PEOPLE), st.integers(0, 5), st.booleans()


def pick(choices, number):
    return list(choices)[number % len(choices)] if choices else None


def has_date(*statuses):
    return precondition(lambda self: self.contest.having(*statuses))


class ContestMachine(EveningRules):
    def __init__(self, teacher, league, people, wait):
        super().__init__()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        for cache in caches.all():  # ids are used again after a rollback
            cache.clear()
        self.teacher, self.league, self.people, self.wait = teacher, league, people, wait
        self.deleted, self.acts, self.checked = set(), 0, {}
        # Dates start on the hour, so the minute decides which deadlines an act comes before.
        wait((timezone.now().replace(minute=17, second=0, microsecond=0) + timedelta(hours=1)).isoformat())

    def teardown(self):
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)

    def send(self, person, method, path, *, works=True, **body):
        answer = person.send(method, path, **body)
        assert answer.status_code < 300 if works else answer.status_code == 400, f"{path}: {answer.text}"
        return answer

    def on_date(self, date, rest, person=None, method="post", **body):
        return self.send(person or self.teacher, method, self.site.route(date, rest), **body)

    def on_series(self, rest, method="post", **body):
        self.send(self.teacher, method, f"series/{self.site.series}/{rest}", **body)

    def a_date(self, number, *statuses):
        """Picks among the dates that have a tournament."""
        dates = self.contest.having(*statuses or ["scheduled"])
        return pick([date for date in dates if date.number in self.site.ids], number)

    def own_bot(self, name, number):
        return None if name in self.deleted else pick(self.contest.bots_of(name), number)

    def an_owner(self, bot):
        return next((self.people[n] for n in self.contest.bots[bot].team() if n not in self.deleted), None)

    def browser_of(self, person):
        person.browser.force_login(person.user)  # its session may have run out
        return person.browser

    @initialize(
        hidden=flags, needs_approval=flags, has_played=flags, has_a_guest=flags, bots=st.integers(3, MAX_BOTS)
    )
    def schedule(self, hidden, needs_approval, has_played, has_a_guest, bots):
        start = timezone.now().replace(minute=0, second=0, microsecond=0) + timedelta(hours=13)
        shared = {"name": "Cup", "hidden": hidden, "terms": "", "needs_approval": False}
        self.contest = Contest(start, shared)
        times = {"starts_at": start.isoformat(), "deadline": (start - NOTICE).isoformat()}
        first = Cup(self.teacher, hidden=hidden, repeat="daily", **times)
        self.site = Site(self.teacher, first.get("")["series"], self.contest)
        self.site.read_dates()
        for number in range(bots):
            self.upload(pick(PEOPLE, number), 0, is_new=True)
        self.change_a_setting(0, ("needs_approval", needs_approval), alone=False)
        if has_played:
            self.enter_as_organiser(0, bots)
            if has_a_guest:
                self.make_a_guest_or_undo_it(0)
            self.let_time_pass(14)
            self.play(0)
        self.enter_as_organiser(0, 2)
        self.enter_or_apply(0, "vera", 0, accepts=True)

    @rule(name=names, number=picks, is_new=flags)
    def upload(self, name, number, is_new):
        bots, bot = self.contest.bots, self.own_bot(name, number)
        if name not in self.deleted and (is_new or not bot) and len(bots) < MAX_BOTS:
            version = made_up_version(self.league, self.people[name].user, f"b{len(bots)}")
            bots[version.bot_id] = Bot([[name, version.created_at, None]], [version.created_at])
        elif bot:
            stored = StoredBot.objects.get(pk=bot)
            bots[bot].uploads.append(made_up_version(self.league, stored.owner, stored.name).created_at)

    @rule(name=names, number=picks)
    def join_a_team(self, name, number):
        bots = self.contest.bots
        bot = pick(
            [pk for pk, each in bots.items() if not each.is_retired and name not in each.team()], number
        )
        if bot and name not in self.deleted:
            invitation = StoredBot.objects.get(pk=bot).team_invitation
            self.send(self.people[name], "post", "bots/join/", invitation=invitation)
            bots[bot].stays.append([name, timezone.now(), None])

    @precondition(lambda self: any(len(bot.team()) > 1 for bot in self.contest.bots.values()))
    @rule(number=picks, who=picks)
    def leave_a_team(self, number, who):
        pk, bot = pick([each for each in self.contest.bots.items() if len(each[1].team()) > 1], number)
        name = pick(bot.team(), who)
        self.send(self.people[name], "delete", f"bots/{pk}/teammates/{name}/")
        bot.leave(name, timezone.now())

    @precondition(lambda self: not self.deleted)
    @rule(name=names)
    def delete_an_account(self, name):
        answer = self.browser_of(self.people[name]).post("/accounts/delete/", {"proof": name})
        assert answer.status_code == 302
        self.contest.delete_account(name, timezone.now())
        self.deleted.add(name)

    @rule(day=picks, name=names, number=picks, accepts=flags)
    def enter_or_apply(self, day, name, number, accepts):
        """Asks on the route that takes terms and applications or, without accepting, on the plain one."""
        date, bot = self.a_date(day), self.own_bot(name, number)
        if not bot:
            return
        accepted, body = set(date.accepted), {"bot": bot}
        if accepts:
            date.accepted.add((name, self.contest.settings_of(date)["terms"]))
            body["accept"] = self.site.get(self.site.route(date, "page/"))["terms_hash"]
        due = self.contest.ask_to_enter(date, name, bot, timezone.now(), may_apply=accepts)
        route = "entry/" if accepts else "entries/"
        answer = self.on_date(date, route, self.people[name], works=due != "refused", **body)
        if due == "refused":
            date.accepted = accepted
        elif accepts:
            assert answer.json()["admitted"] == (due == "entered"), "approval"

    @rule(day=picks, count=st.integers(1, MAX_BOTS))
    def enter_as_organiser(self, day, count):
        date, bots = self.a_date(day), self.contest.bots
        for bot in [pk for pk in bots if pk not in date.entries and not bots[pk].is_retired][:count]:
            self.on_date(date, "entries/", bot=bot)
            self.contest.enter(date, bot)

    def applications(self, *states):
        return [
            (d, bot) for d in self.contest.having("scheduled") for each in states for bot in d.applied(each)
        ]

    @precondition(lambda self: self.applications("waiting", "declined"))
    @rule(number=picks, approve=flags, then_withdraw=flags)
    def approve_or_decline(self, number, approve, then_withdraw):
        date, bot = pick(self.applications("waiting", "declined"), number)
        listed = self.site.get(self.site.route(date, "applications/"), as_organiser=True)
        [application] = [each["id"] for each in listed if each["bot"] == bot]
        works = not (approve and self.contest.bots[bot].is_retired)
        self.on_date(date, f"applications/{application}/decide/", approve=approve, works=works)
        if not approve:
            date.applications[bot].state = "declined"
        elif works:
            self.contest.enter(date, bot)
            if then_withdraw:
                self.take_out(date, bot, self.teacher)

    @precondition(lambda self: self.applications("waiting", "declined"))
    @rule(number=picks)
    def withdraw_an_application(self, number):
        date, bot = pick(self.applications("waiting", "declined"), number)
        if owner := self.an_owner(bot):
            is_waiting = bot in date.applied("waiting")
            self.on_date(date, "entry/withdraw/", owner, bot=bot, works=is_waiting)
            if is_waiting:
                del date.applications[bot]

    def entries(self):
        return [(date, bot) for date in self.contest.having("scheduled") for bot in date.entries]

    def take_out(self, date, bot, by):
        self.on_date(date, f"entries/{bot}/withdraw/", by)
        date.withdrawn[bot] = date.entries.pop(bot)

    @precondition(entries)
    @rule(number=picks, by_owner=flags)
    def withdraw(self, number, by_owner):
        date, bot = pick(self.entries(), number)
        self.take_out(date, bot, self.an_owner(bot) if by_owner else self.teacher)

    @precondition(entries)
    @rule(number=picks, version=st.sampled_from([1, 2, None]))
    def pin(self, number, version):
        date, bot = pick(self.entries(), number)
        if owner := self.an_owner(bot):
            exists = (version or 0) <= len(self.contest.bots[bot].uploads)
            works = exists and timezone.now() < date.deadline_of(bot)
            self.on_date(date, f"entries/{bot}/", owner, "patch", pinned_version=version, works=works)
            if works:
                date.entries[bot].pin = version

    @precondition(entries)
    @rule(number=picks, hours=st.sampled_from([1.5, 6.5, 30.5]))
    def extend(self, number, hours):
        date, bot = pick(self.entries(), number)
        until = date.deadline + timedelta(hours=hours)
        self.on_date(date, f"entries/{bot}/", method="patch", deadline=until.isoformat())
        date.entries[bot].extended_to = until
        date.known_as.add(date.expected_start)

    @precondition(entries)
    @rule(number=picks)
    def seed_by_hand(self, number):
        """The stronger bot wins whatever its seed, so the model's places stay as they are."""
        date, bot = pick(self.entries(), number)
        self.on_date(date, "seeding/", bots=[bot])
        listed = self.site.get(self.site.route(date, "entries/"))
        assert {row["bot"]: row["hand_seed"] for row in listed if row["hand_seed"]} == {bot: 1}

    def dates_of_the_best_bot(self):
        best = min(self.contest.bots)
        return [
            date for date in self.contest.having("scheduled", "running", "paused") if best in date.entries
        ]

    @precondition(dates_of_the_best_bot)
    @rule(day=picks)
    def make_a_guest_or_undo_it(self, day):
        """It is always the best bot, which moves every other up, and leaves each date a winner."""
        date, bot = pick(self.dates_of_the_best_bot(), day), min(self.contest.bots)
        self.contest.switch_guest(date, bot)
        self.on_date(date, f"entries/{bot}/", method="patch", guest=date.entries[bot].is_guest)

    @precondition(entries)
    @rule(number=picks, alone=flags)
    def name_and_give_a_category(self, number, alone):
        date, bot = pick(self.entries(), number)
        self.on_date(date, "", method="patch", given_categories=["School"], this_date_only=alone)
        given = self.on_date(date, f"entries/{bot}/", method="patch", categories=["School"])
        assert given.json()["categories"] == ["School"]
        if owner := self.an_owner(bot):
            kept = self.on_date(date, f"entries/{bot}/", owner, "patch", categories=[])
            assert kept.json()["categories"] == ["School"]

    @rule(day=st.integers(0, 2), hours=st.sampled_from([3, -5, 27]))
    def move_a_date(self, day, hours):
        date = self.contest.having("scheduled")[day]
        shift = timedelta(hours=hours, minutes=date.number)  # so that no two dates coincide
        if date.deadline + shift > timezone.now() + timedelta(minutes=1):
            self.on_series("move/", date=date.number, starts_at=(date.starts_at + shift).isoformat())
            date.starts_at, date.deadline = date.starts_at + shift, date.deadline + shift
            date.known_as |= {date.starts_at, date.expected_start}

    @rule(day=st.integers(0, 2))
    def skip_a_date(self, day):
        date = self.contest.having("scheduled")[day]
        self.on_series("skip/", date=date.number)
        date.status = "skipped"
        date.set_applications("waiting", "unanswered")

    @has_date("skipped")
    @rule(day=picks)
    def restore_a_date(self, day):
        date = pick(self.contest.having("skipped"), day)
        self.on_series("restore/", date=date.number)
        date.status = "scheduled"
        date.set_applications("unanswered", "waiting")
        date.entries = {pk: each for pk, each in date.entries.items() if not self.contest.bots[pk].is_retired}

    @rule(day=picks, change=st.sampled_from(CHANGES), alone=flags)
    def change_a_setting(self, day, change, alone):
        date, (name, value) = self.a_date(day), change
        route = "" if name in ("name", "hidden") else "page/"
        self.on_date(date, route, method="patch", this_date_only=alone, **{name: value})
        self.contest.change(date, name, value, alone=alone)

    @rule(points=st.sampled_from([[3, 1], [5, 4, 2.5]]), in_a_new_season=flags)
    def set_the_points(self, points, in_a_new_season):
        contest = self.contest
        if in_a_new_season:
            has_result = bool(contest.season_table(len(contest.points)))
            self.on_series("seasons/", works=has_result)
            contest.points += [contest.points[-1]] * has_result
        self.on_series("", "patch", points=points)
        contest.points[-1] = points

    @rule(day=picks)
    def start_now(self, day):
        date = self.a_date(day)
        if date.entries:
            self.on_date(date, "start/")
            now = date.starts_at = timezone.now()
            date.deadline = min(date.deadline, now)
            for entry in date.entries.values():
                entry.extended_to = entry.extended_to and min(entry.extended_to, now)
            date.known_as |= {now, now - timedelta(seconds=30)}  # the minute may just have turned
            self.contest.start(date)

    @has_date("running", "paused")
    @rule(day=picks)
    def pause_or_resume(self, day):
        date = self.a_date(day, "running", "paused")
        self.on_date(date, "pause/" if date.status == "running" else "resume/")
        date.status = "paused" if date.status == "running" else "running"

    @has_date("running")
    @rule(day=picks)
    def play(self, day):
        date, cup = self.a_date(day, "running"), Cup.__new__(Cup)
        cup.id = self.site.ids[date.number]
        cup.play_on()
        date.status = "finished"

    @has_date("running", "finished")
    @rule(day=picks, number=picks)
    def disqualify(self, day, number):
        date = self.a_date(day, "running", "finished")
        if len(date.bots("entered")) > 2:
            bot = pick(date.bots("entered"), number)
            self.on_date(date, f"entries/{bot}/disqualify/")
            date.entries[bot].state = "disqualified"

    def hidden_dates(self):
        return [date for date in self.contest.having("finished") if date.is_hidden]

    @precondition(hidden_dates)
    @rule(day=picks, everything=flags)
    def reveal(self, day, everything):
        date = pick(self.hidden_dates(), day)
        if everything:
            self.on_date(date, "reveal/", everything=True)
            date.revealed = date.match_count
        elif date.scene == "board":
            self.on_date(date, "reveal/")
            date.reveal_round()

    @precondition(hidden_dates)
    @rule(day=picks, steps=st.integers(0, 5), whole_round=flags)
    def present(self, day, steps, whole_round):
        date, browser = pick(self.hidden_dates(), day), self.browser_of(self.teacher)
        stage = f"/{self.site.route(date, 'stage/')}"
        for key in ["next"] * steps + ["round"] * whole_round:
            if date.is_hidden:
                step = browser.get(f"{stage}scene/").json()["step"]
                for _twice in range(2):
                    browser.post(f"{stage}act/", {"act": key, "step": step})
                date.press(key)

    @rule(hours=st.sampled_from([5, 12, 25]))
    def let_time_pass(self, hours):
        self.pass_until(timezone.now() + timedelta(hours=hours))

    def pass_until(self, end):
        while (date := self.contest.having("scheduled")[0]).expected_start <= end:
            self.wait(max(date.expected_start + timedelta(seconds=1), timezone.now()).isoformat())
            self.contest.start(date)
            self.site.read_dates()
        if end > timezone.now():
            self.wait(end.isoformat())
        for date in self.contest.having("skipped"):
            if date.starts_at <= timezone.now():
                date.status, date.own = "cancelled", self.contest.settings_of(date)

    def is_due(self, check, *state):
        """Pages are dear, so a check runs when the model's part in it has changed, and at every sixth act."""
        before, self.checked[check] = self.checked.get(check), repr(state)
        return before != repr(state) or self.acts % 6 == 0

    @invariant()
    def everything_holds(self):
        site, contest = self.site, self.contest
        self.acts += 1
        self.pass_until(timezone.now())
        site.dates_are_as_planned()
        if self.is_due("calendar", [date.expected_start for date in contest.having("scheduled")]):
            site.calendar_agrees()
        for date in contest.having(*COMING, *STARTED):
            if date.number in site.ids and self.is_due(date.number, date, contest.settings):
                site.settings_hold(date)
                site.only_the_admitted_are_in(date)
                if date.status in STARTED:
                    site.standings_agree(date)
                if date.status == "finished" and date.is_hidden:
                    site.nothing_hidden_shows(date)
        finished = contest.having("finished")
        if finished and self.is_due("seasons", finished, contest.points):
            site.seasons_keep_their_points()
        for name in sorted(set(PEOPLE) - self.deleted) if finished else ():
            if self.is_due(name, contest.trophies_of(name), contest.bots_of(name)):
                site.trophies_are_for_the_team_of_the_time(name)
        site.notices_are_true()


@pytest.mark.parametrize(("contests", "acts"), [(2, 10), pytest.param(6, 25, marks=pytest.mark.slow)])
def test_a_contest_follows_the_rules_whatever_the_order_of_its_acts(
    teacher, ana, boris, league, worker, wait, no_games, contests, acts
):
    people = {"ana": ana, "boris": boris, "vera": Person("vera")}
    run_state_machine_as_test(
        lambda: ContestMachine(teacher, league, people, wait),
        settings=settings(max_examples=contests, stateful_step_count=acts, phases=[Phase.generate]),
    )


class EveningsAlone(EveningRules):
    """The same rules for evenings, which here have the acts to themselves."""

    teardown, send, browser_of = ContestMachine.teardown, ContestMachine.send, ContestMachine.browser_of

    def __init__(self, teacher, people, wait):
        super().__init__()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        for cache in caches.all():
            cache.clear()
        self.teacher, self.people, self.wait, self.deleted = teacher, people, wait, set()

    @rule(hours=st.sampled_from([5, 12, 25]))
    def let_time_pass(self, hours):
        self.wait(hours=hours, down=True)

    @precondition(lambda self: not self.deleted and any(date.leads for date in self.evenings))
    @rule(name=names)
    def delete_an_account(self, name):
        assert (
            self.browser_of(self.people[name]).post("/accounts/delete/", {"proof": name}).status_code == 302
        )
        self.deleted.add(name)


@pytest.mark.slow
def test_evenings_follow_the_rules_whatever_the_order_of_their_acts(teacher, ana, boris, wait):
    people = {"ana": ana, "boris": boris, "vera": Person("vera")}
    run_state_machine_as_test(
        lambda: EveningsAlone(teacher, people, wait),
        settings=settings(max_examples=6, stateful_step_count=25, phases=[Phase.generate]),
    )
