"""A private league in which every write of the table can succeed."""

from datetime import timedelta

from django.utils import timezone

from arena.evenings.models import BotDeal
from arena.grades.milestones.grading import advance_milestones
from arena.grades.models import Milestone
from arena.lti.models import Course, Platform
from arena.matches.models import Match
from tests.arena.conftest import Person, Worker
from tests.arena.evenings.evenings import Night, after
from tests.arena.grades.terms import add_marks_column, grade, send_class_list, set_milestone
from tests.arena.helpers.results import finish, made_up_version, rated_match
from tests.arena.play.tables import made_up_table, play_on
from tests.arena.tournaments.cups import Cup, later

CROWD = [f"student{number}" for number in range(15)]


def done(response):
    assert response.status_code < 300, response.text
    return response.content and response.json()


def build_scene():
    """Gives the people by name, and the values of the `{names}` in requests.

    teacher and colleague organise. ana owns a bot with boris, vera one alone, and the crowd none.
    The applicant waits to join the club, and the stranger is in no league.
    """
    Worker()
    people = {name: Person(name, organiser=True) for name in ("teacher", "colleague")}
    people |= {name: Person(name) for name in ("ana", "boris", "vera", "applicant", "stranger", *CROWD)}
    teacher = people["teacher"]
    league = teacher.new_league(is_public=False)
    others = {name: teacher.new_league(slug=name, house_bots=[]) for name in ("club", "archived")}
    for name in ("ana", "boris", "vera", *CROWD):
        people[name].join(league)
    for each in (league, *others.values()):
        people["colleague"].join(each)
        each.memberships.filter(user=people["colleague"].user).update(is_organiser=True)
    done(teacher.send("post", "leagues/archived/archive/"))

    bot = made_up_version(league, people["ana"].user, "ours").bot
    made_up_version(league, people["ana"].user, "ours")
    own = made_up_version(league, people["vera"].user, "hers").bot
    done(people["boris"].send("post", "bots/join/", invitation=bot.team_invitation))
    bot.refresh_from_db()
    greedy = league.bots.get(name="greedy")
    finish(rated_match(bot.active_version, greedy.active_version), 4)
    failed = rated_match(bot.active_version, greedy.active_version)
    Match.objects.filter(pk=failed.pk).update(status="failed")
    versions = {"new": {"bot": bot.pk, "version": 2}, "old": {"bot": bot.pk, "version": 1}}
    names = {
        "slug": league.slug,
        "invitation": league.invitation,
        "bot": bot.pk,
        "veras_bot": own.pk,
        "greedy": greedy.pk,
        "team": bot.team_invitation,
        "failed": failed.pk,
        "token": done(people["ana"].send("post", "tokens/"))["id"],
        "test": done(people["ana"].send("post", "tests/", **versions))["id"],
        **{f"{each.user.username}_member": each.pk for each in league.memberships.all()},
    }
    hook = {"url": "https://example.test/1", "events": ["announcement"]}  # no worker runs here
    names["webhook"] = done(teacher.send("post", f"leagues/{league.slug}/webhooks/", **hook))["id"]
    news = teacher.send("post", f"leagues/{league.slug}/announcements/", title="Welcome")
    names["announcement"] = done(news)["id"]
    names |= _play(people, league)
    return people, names | _course(people, league) | _contests(people, league, bot, own, greedy)


def _play(people, league):
    """vera waits at one table, plays boris at another, has finished a third, and is in an evening's deal."""
    vera, boris = people["vera"].user, people["boris"].user
    waiting = made_up_table(league, [vera, None], invitation="table-link")
    playing, ended = (made_up_table(league, [vera, boris]) for _ in range(2))
    play_on(ended.pk)
    night = Night(people["teacher"], league.slug)
    done(night.sit(people["vera"]))
    BotDeal.objects.all().delete()  # some of the league's bots are made up
    return {
        "waiting": waiting.pk,
        "table_link": waiting.invitation,
        "playing": playing.pk,
        "held_card": playing.game().round.hands[0][0],
        "ended": ended.pk,
        "evening": night.id,
        "coming_evening": Night(
            people["teacher"], league.slug, opens_at=after(days=1), closes_at=after(days=2)
        ).id,
    }


def _course(people, league):
    teacher, here = people["teacher"], f"leagues/{league.slug}/"
    done(send_class_list(teacher, league, "Student id,Name\n1,Nenad Odsutni\n"))
    graded = set_milestone(teacher, league, name="Graded", games=8)
    advance_milestones()
    Milestone.objects.filter(pk=graded.pk).update(due_at=timezone.now() - timedelta(microseconds=1))
    graded.results.update(wake_at=timezone.now())
    grade()
    done(teacher.send("patch", here, uploads_frozen=True))
    run = done(teacher.send("post", f"{here}closing-runs/", games=1))["id"]
    done(teacher.send("patch", here, uploads_frozen=False))
    row = league.roster.get()
    Course.objects.create(
        platform=Platform.objects.create(name="Moodle"), league=league, title="Algorithms", context_id="7"
    )
    return {
        "marks": add_marks_column(teacher, league).pk,
        "vera": people["vera"].user.pk,
        "graded": graded.pk,
        "open": set_milestone(teacher, league, name="Open").pk,
        "run": run,
        "row": row.pk,
        "personal": row.invitation,
    }


def _contests(people, league, bot, own, greedy):
    teacher, slug = people["teacher"], league.slug
    weekly = Cup(teacher, [bot, greedy], league=slug, repeat="weekly")
    weekly.play_on()
    column = teacher.send("post", f"leagues/{slug}/gradebook-columns/", name="Cup", tournament=weekly.id)
    paused = Cup(teacher, [bot, greedy], league=slug)
    paused.act("pause")
    running = Cup(teacher, [bot, own, greedy], league=slug, hidden=True)
    running.play_on(1)
    running.matches.filter(status="queued").update(status="failed")
    played, stuck = running.matches[:2]
    coming = Cup(teacher, league=slug, starts_at=later(days=1))
    coming.act("entries", people["ana"], bot=bot.pk)
    coming.act("entries", bot=greedy.pk)
    selective = Cup(teacher, league=slug, starts_at=later(days=1))
    waiting = {}
    for kind, here, applicant in (
        ("league", "leagues/club/", "applicant"),
        ("tournament", f"tournaments/{selective.id}/", "vera"),
    ):
        done(teacher.send("patch", f"{here}page/", needs_approval=True))
        done(people[applicant].send("post", f"{here}entry/", bot=own.pk))
        waiting[f"{kind}_application"] = done(teacher.send("get", f"{here}applications/"))["results"][0]["id"]
    return waiting | {
        "series": weekly.row.series_id,
        "finished": weekly.id,
        "column": done(column)["id"],
        "paused": paused.id,
        "running": running.id,
        "played": played.pk,
        "stuck": stuck.pk,
        "stuck_bot": stuck.participants.first().bot_id,
        "coming": coming.id,
        "selective": selective.id,
    }
