"""A person's own data, as one zip. It holds only the fields named here, of rows that its owner may see."""

import json
import tempfile
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.admin.models import LogEntry
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import Count, Q, QuerySet, Sum

from arena.accounts.models import User
from arena.bots.access import visible_bots
from arena.bots.models import Bot, BotEvent, Check, Upload, Version
from arena.bots.sources import safe_name
from arena.bots.store import load_program
from arena.contests.models import Acceptance, Application
from arena.courses.models import Award, Pin, Result, Student, Trial
from arena.editor.models import Draft, Run
from arena.ladder.models import PastRating
from arena.leagues.access import visible_leagues
from arena.leagues.models import LogLine, Notice
from arena.matches.files import log_of
from arena.matches.models import Match, Participant
from arena.matches.selectors import of_bot, visible_matches
from arena.pages.models import Visit
from arena.play.models import HumanGame
from arena.replays.models import Analysis, Review
from arena.storage.reading import DamagedFile
from arena.tournaments.models import Entry
from arena.translation.models import ReadersLanguage
from arena.workbench.models import VersionTest

MAX_FILES_IN_A_REQUEST = 300
_MAX_BYTES_IN_A_REQUEST = 32 << 20
_JOB = "status created_at ended_at"
FIELDS = {
    "accounts.user": "username first_name last_name email is_organiser is_active date_joined last_login",
    "accounts.token": "name created_at",
    "account.emailaddress": "email verified primary",
    "socialaccount.socialaccount": "provider uid last_login date_joined extra_data",
    "languages.readerslanguage": "language",
    "leagues.membership": "league_id is_organiser is_assistant is_owner",
    "leagues.notice": "league_id title text created_at read",
    "leagues.logline": "league_id page at",
    "bots.bot": (
        "league_id name description active_version_id source_is_public retired disqualified created_at"
    ),
    "bots.bot_teammates": "bot_id",
    "bots.botevent": "bot_id kind at",
    "bots.version": "bot_id number status faulty_streak error as_sent note created_at",
    "bots.upload": "version_id received_at sha256",
    "bots.check": f"version_id {_JOB}",
    "matches.match": f"league_id kind deals target draws {_JOB}",
    "matches.participant": "match_id position version_id bot_id wins faults points first_fault",
    "ladder.pastrating": "bot_id version_id at elo low high games",
    "tournaments.entry": "tournament_id bot_id state pinned_id extended_to version_id rank",
    "courses.student": "league_id student_id given_name family_name email group login canvas_id dropped_at",
    "courses.result": "milestone_id extended_to status earned days_late override override_reason",
    "courses.trial": "milestone_id version_id created_at played wins",
    "courses.pin": "milestone_id bot_id version_id at until",
    "courses.award": "column_id place points",
    "admin.logentry": "action_time change_message",
    "workbench.versiontest": f"league_id new_id old_id elo0 elo1 max_games outcome seconds {_JOB}",
    "replays.analysis": f"version_id games {_JOB}",
    "contests.acceptance": (
        "wording__page__league_id wording__page__kind wording__page__contest_id wording__text at"
    ),
    "contests.application": (
        "page__league_id page__kind page__contest_id bot_id message created_at state reason"
    ),
    "editor.draft": "league_id bot_id language code saved_at",
    "editor.run": f"league_id bot_id opponent seed seconds {_JOB}",
    "replays.review": f"match_id game {_JOB}",
    "pages.visit": "seen_at earlier_at",
    "play.humangame": "league_id teams seat target decisions created_at moved_at",
}


def own_rows(user: User) -> dict[str, QuerySet[Any]]:
    """Returns the rows that link to the account and that it may see, by the name of the link."""
    leagues, bots = visible_leagues(user), visible_bots(user).owned_by(user)
    matches = visible_matches(user).prefetch_related(None)
    return {
        "accounts.token.user": user.tokens.all(),
        "account.emailaddress.user": EmailAddress.objects.filter(user=user),
        "socialaccount.socialaccount.user": SocialAccount.objects.filter(user=user),
        "languages.readerslanguage.user": ReadersLanguage.objects.filter(user=user),
        "leagues.membership.user": user.memberships.all(),
        "bots.bot.owner": bots.filter(owner=user),
        "bots.bot_teammates.user": Bot.teammates.through.objects.filter(user=user, bot__in=bots),
        "bots.botevent.user": BotEvent.objects.filter(user=user, bot__league__in=leagues),
        "bots.upload.sent_by": Upload.objects.filter(sent_by=user, version__bot__in=bots),
        "bots.check.requested_by": Check.objects.filter(requested_by=user, version__bot__in=bots),
        "matches.match.requested_by": matches.filter(requested_by=user),
        "leagues.notice.user": Notice.objects.filter(user=user, league__in=leagues),
        "leagues.logline.by": LogLine.objects.filter(by=user, league__in=leagues),
        "leagues.logline.about": LogLine.objects.filter(about=user, league__in=leagues, round=0),
        "courses.student.user": Student.objects.filter(user=user),
        "courses.result.user": Result.objects.filter(user=user, milestone__league__in=leagues),
        "courses.trial.practised_by": Trial.objects.filter(practised_by=user, version__bot__in=bots),
        "courses.pin.by": Pin.objects.filter(by=user, milestone__league__in=leagues),
        "courses.award.user": Award.objects.filter(user=user, column__league__in=leagues),
        "admin.logentry.user": LogEntry.objects.filter(user=user),
        "workbench.versiontest.requested_by": VersionTest.objects.filter(
            requested_by=user, new__bot__in=bots
        ),
        "replays.analysis.requested_by": Analysis.objects.filter(requested_by=user, version__bot__in=bots),
        "contests.acceptance.user": Acceptance.objects.filter(user=user),
        "contests.application.user": Application.objects.filter(user=user),
        "editor.draft.user": Draft.objects.filter(Q(bot=None) | Q(bot__in=bots), user=user),
        "editor.run.user": Run.objects.filter(user=user, league__in=leagues),
        "replays.review.requested_by": Review.objects.filter(requested_by=user, match__in=matches),
        "pages.visit.user": Visit.objects.filter(user=user),
        "play.humangame.user": HumanGame.objects.filter(user=user, league__in=leagues),
    }


def is_large(user: User) -> bool:
    """Says whether packing would read too many stored files, or too much, to do within a request."""
    bots = visible_bots(user).owned_by(user)
    sources = Version.objects.filter(bot__in=bots).aggregate(
        files=Count("pk"), size=Sum("source__size", default=0)
    )
    logs = Participant.objects.filter(bot__in=bots).exclude(log_path="").count()
    return bool(sources["files"] + logs > MAX_FILES_IN_A_REQUEST or sources["size"] > _MAX_BYTES_IN_A_REQUEST)


def export(user: User) -> IO[bytes]:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in _contents(user):
            archive.writestr(name, content)
    file.seek(0)
    return file


def _contents(user: User) -> Iterator[tuple[str, str | bytes]]:
    yield "account.json", _json(_allowed(User.objects.filter(pk=user.pk))[0])
    for link, rows in own_rows(user).items():
        if found := _allowed(rows):
            yield f"tables/{link}.json", _json(found)
    for bot in visible_bots(user).owned_by(user):
        for name, content in _of_bot(bot, user):
            yield f"bots/{bot.pk}-{safe_name(bot.name)}/{name}", content


def _of_bot(bot: Bot, user: User) -> Iterator[tuple[str, str | bytes]]:
    yield "versions.json", _json(_allowed(bot.versions.all()))
    for version in bot.versions.select_related("source"):
        try:
            for path, content in load_program(version.source).files.items():
                yield f"v{version.number}/{path}", content
        except DamagedFile as damage:
            yield f"v{version.number}.txt", str(damage)
    if bot.league.shows_ratings_to(user):
        yield "ratings.json", _json(_allowed(PastRating.objects.filter(bot=bot)))
    yield "tournaments.json", _json(_allowed(Entry.objects.filter(bot=bot)))
    shown = of_bot(visible_matches(user), bot.pk).filter(status=Match.Status.FINISHED)
    seats = Participant.objects.filter(bot=bot, match__in=shown.values("pk")).order_by("pk")
    yield "results.json", _json(_allowed(seats))
    for seat in seats.exclude(log_path=""):
        try:
            log = log_of(seat)
        except DamagedFile as damage:
            log = str(damage)
        yield f"logs/match-{seat.match_id}-{seat.position}.txt", log


def _allowed(rows: QuerySet[Any]) -> list[dict[str, Any]]:
    meta = rows.model._meta
    return list(rows.values(meta.pk.attname, *FIELDS[meta.label_lower].split()))


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1)
