"""Gives stored bots the history that their settled grades imply, so that grading again changes nothing.

Nobody recorded when people joined or left a team. But a student whom a team's bot would have given a grade,
and who doesn't have it, was not in the team then; and one who has it was.
"""

from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db import migrations, models
from django.utils import timezone

MOMENT, DAY = timedelta(microseconds=1), timedelta(days=1)


class Evidence:
    """The times at which a person is known to have owned a bot, and not to have, by both their ids."""

    def __init__(self) -> None:
        self.present: defaultdict[tuple[int, int], list[Any]] = defaultdict(list)
        self.starts: defaultdict[int, list[Any]] = defaultdict(list)
        """By bot, the starts of its tournaments."""
        self.absent: defaultdict[tuple[int, int], list[Any]] = defaultdict(list)


def convert(apps: Any, schema_editor: Any) -> None:
    Result = apps.get_model("courses", "Result")
    Result.objects.update(own_extension=models.F("extended_to"))
    convert_pins(apps)
    for league in apps.get_model("leagues", "League").objects.all():
        events = infer_history(apps, league)
        apps.get_model("bots", "BotEvent").objects.bulk_create(sorted(events, key=lambda each: each.at), 500)


def convert_pins(apps: Any) -> None:
    pins = {}
    for result in apps.get_model("courses", "Result").objects.exclude(pinned=None).order_by("pk"):
        version, due_at = result.pinned, result.milestone.due_at
        # A version that failed at the first deadline was pinned for that one, and not for an extension.
        is_for_first = not result.extended_to or (result.earned is not None and result.status == "pending")
        until = due_at if is_for_first else max(due_at, result.extended_to)
        pins[result.milestone_id, version.bot_id] = {
            "version": version,
            "at": version.created_at,
            "until": until,
        }
    Pin = apps.get_model("courses", "Pin")
    Pin.objects.bulk_create(Pin(milestone_id=key[0], bot_id=key[1], **pin) for key, pin in pins.items())


def infer_history(apps: Any, league: Any) -> list[Any]:
    Bot = apps.get_model("bots", "Bot")
    BotEvent = apps.get_model("bots", "BotEvent")
    bots = {bot.pk: bot for bot in Bot.objects.filter(league=league).exclude(owner=None)}
    teams = {pk: {bot.owner_id} for pk, bot in bots.items()}
    for bot, user in Bot.teammates.through.objects.filter(bot__league=league).values_list("bot", "user"):
        teams[bot].add(user)
    evidence, arrivals = Evidence(), defaultdict(list)
    founders: dict[int, int] = {}
    uploads = apps.get_model("bots", "Upload").objects.filter(version__bot__league=league).order_by("pk")
    for bot, user, at, status in uploads.values_list(
        "version__bot", "sent_by", "received_at", "version__status"
    ):
        founders.setdefault(bot, user)
        evidence.present[bot, user].append(at)
        if status != "rejected":
            arrivals[bot].append(at)
    players = league.memberships.filter(is_organiser=False, is_assistant=False)
    students = set(players.values_list("user", flat=True))
    weigh_milestones(league, teams, students, arrivals, evidence)
    weigh_tournaments(apps, league, teams, students, evidence)

    events, now = [], timezone.now()
    members = set(league.memberships.values_list("user", flat=True))
    for pk, bot in bots.items():
        if bot.retired:
            kind = "suspended" if league.roster_only and not teams[pk] & members else "retired"
            last = max(arrivals[pk], default=bot.created_at)
            events.append(
                BotEvent(bot_id=pk, kind=kind, at=last - MOMENT if bot.returning else last + MOMENT)
            )
    for (pk, user), times in evidence.present.items():
        if user and pk in teams and user not in teams[pk]:
            events.append(BotEvent(bot_id=pk, kind="left", user_id=user, at=max(times) + MOMENT))
    for (pk, user), times in evidence.absent.items():
        before = [at for at in evidence.present[pk, user] if at < max(times)]
        # With nothing against it, they were in the team for its later tournaments, as the release assumed.
        later = [at for at in (*evidence.present[pk, user], *evidence.starts[pk]) if at > max(times)]
        back_at = min(later, default=now)
        if user == (founders.get(pk) or bots[pk].owner_id):  # they can't have been out, so it was retired
            gone_at = max((at for at in arrivals[pk] if at <= min(times)), default=min(times)) + MOMENT
            events.append(BotEvent(bot_id=pk, kind="retired", at=gone_at))
            if not bots[pk].retired:
                events.append(BotEvent(bot_id=pk, kind="returned", at=back_at))
            continue
        if before:
            events.append(BotEvent(bot_id=pk, kind="left", user_id=user, at=max(before) + MOMENT))
        events.append(BotEvent(bot_id=pk, kind="joined", user_id=user, at=back_at))
    return events


def weigh_milestones(league: Any, teams: Any, students: Any, arrivals: Any, evidence: Evidence) -> None:
    for milestone in league.milestones.exclude(opponent_version=None):
        results = {each.user_id: each for each in milestone.results.prefetch_related("attempts__version")}
        for result in results.values():
            for attempt in result.attempts.all():
                ends = cutoffs(milestone, result)
                end = next((each for each in ends if each >= attempt.counts_from), attempt.counts_from)
                if attempt.counts_from > attempt.received_at:  # they joined at some time in that late day
                    attempt.counts_from = max(attempt.counts_from, end - timedelta(hours=1))
                    attempt.save(update_fields=["counts_from"])
                evidence.present[attempt.version.bot_id, result.user_id].append(attempt.counts_from)
        for bot, team in teams.items():
            for user in team & students:
                evidence_against = passed_over(milestone, results.get(user), bot, arrivals[bot])
                if evidence_against:
                    evidence.absent[bot, user] += evidence_against


def cutoffs(milestone: Any, result: Any) -> list[Any]:
    deadline = max(milestone.due_at, (result and result.extended_to) or milestone.due_at)
    return [deadline + days * DAY for days in range(milestone.late_days + 1)]


def passed_over(milestone: Any, result: Any, bot: int, arrivals: list[Any]) -> list[Any]:
    """Lists the cutoffs at which the bot had the student's latest upload, and yet was not graded."""
    examined_until = result.examined_until if result else milestone.graded_at
    if not examined_until or (result and result.pinned_id):
        return []
    found = []
    for cutoff in cutoffs(milestone, result):
        made = [each for each in result.attempts.all() if each.counts_from <= cutoff] if result else []
        latest = max((at for at in arrivals if at <= cutoff), default=None)
        if (
            cutoff <= examined_until
            and latest
            and all(each.version.bot_id != bot and each.received_at < latest for each in made)
        ):
            found.append(cutoff)
    return found


def weigh_tournaments(apps: Any, league: Any, teams: Any, students: Any, evidence: Evidence) -> None:
    entries = apps.get_model("tournaments", "Entry").objects.exclude(owner_at_start=None)
    started = entries.filter(tournament__league=league, tournament__started_at__isnull=False)
    for bot, user, at in started.values_list("bot", "owner_at_start", "tournament__started_at"):
        evidence.present[bot, user].append(at)
        evidence.starts[bot].append(at)
    for column in league.gradebook_columns.filter(
        settled_at__isnull=False, tournament__started_at__isnull=False
    ):
        at, places = column.tournament.started_at, dict(column.awards.values_list("user", "place"))
        ranked = started.filter(tournament=column.tournament, rank__isnull=False)
        first_owners = dict(ranked.values_list("bot", "owner_at_start"))
        bot_places = {bot: places[owner] for bot, owner in first_owners.items() if owner in places}
        for bot, place in bot_places.items():
            has_one_bot = list(first_owners.values()).count(first_owners[bot]) == 1
            for user in teams[bot] & students:
                if user not in places or (has_one_bot and places[user] > place):
                    evidence.absent[bot, user].append(at)
                else:
                    evidence.present[bot, user].append(at)
        for user, place in places.items():
            in_that_place = [bot for bot, each in bot_places.items() if each == place]
            if in_that_place and not any(user in teams[bot] | {first_owners[bot]} for bot in in_that_place):
                evidence.present[in_that_place[0], user].append(at)


class Migration(migrations.Migration):
    dependencies = [
        ("bots", "0011_history"),
        ("courses", "0004_lasting_students"),
        ("tournaments", "0009_times_are_the_series"),
    ]

    operations = [migrations.RunPython(convert, migrations.RunPython.noop)]
