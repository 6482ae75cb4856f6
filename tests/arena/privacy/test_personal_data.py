"""What is kept, for how long, and what a person can take or remove."""

import io
import json
import zipfile

import pytest
from django.core.cache import cache
from django.core.files.storage import default_storage

from arena.accounts.models import User
from arena.accounts.personal_data import EXPORTED_TABLES, named_fields
from arena.accounts.services import add_user
from arena.bots.models import Bot
from arena.leagues.models import League
from arena.matches.models import Match, Participant
from arena.matches.queueing import queue_matches
from arena.operations.tasks import clear_away
from arena.operations.upkeep import forget_erased_programs
from arena.privacy.deletion import links_to_accounts
from arena.privacy.models import Export
from arena.storage import file_cache
from arena.web.refusal import Refusal
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tests.arena.conftest import Person
from tests.arena.helpers.results import refit_stale_ladders
from tests.arena.jobs.test_jobs import later
from tests.bots import FIRST_OPTION


def talker(words):
    return f"print('log of {words}')  # source of {words}\n{FIRST_OPTION}"


def played(worker, *bots, kind=Match.Kind.LADDER):
    versions = [bot.active_version for bot in bots]
    (match,) = queue_matches(bots[0].league, [versions], kind, Match.Priority.BACKGROUND)
    worker.play_all()
    refit_stale_ladders()
    return Match.objects.get(pk=match.pk)


def housekeeping(**span):
    cache.clear()
    with later(**span):
        clear_away()


def delete(person, proof=None):
    return person.browser.post("/accounts/delete/", {"proof": proof or person.user.username})


def unpacked(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def rivals(worker, ana, boris):
    return worker.ready(ana, talker("ana")), worker.ready(boris, talker("boris"), "his")


@pytest.mark.slow
def test_retention_prunes_old_ladder_records_and_logs_and_nothing_else(settings, worker, rivals, ana, client):
    kinds = [kind for kind in Match.Kind.values if kind not in ("ladder", "friendly")]
    old, friendly = played(worker, *rivals), played(worker, *rivals, kind="friendly")
    others = [
        Match.objects.create(
            league=old.league,
            kind=kind,
            priority=0,
            deals=1,
            target=1,
            ended_at=old.ended_at,
            record_path=kind,
        )
        for kind in kinds
    ]
    files = [old.record_path, *old.participants.values_list("log_path", flat=True)]
    with default_storage.open(old.record_path) as record:
        assert record.read(2) == b"\x1f\x8b"
    results = [client.get(f"/api/v1/{path}/").json() for path in (f"matches/{old.pk}", "leaderboard")]
    housekeeping(days=1000)
    settings.KEEP_DAYS = 30
    housekeeping(days=29)
    assert client.get(f"/api/v1/matches/{old.pk}/record/").status_code == 200

    housekeeping(days=31)
    assert all(map(default_storage.exists, files)), "a backup may still be reading them"
    housekeeping(days=33)
    assert not any(map(default_storage.exists, files))
    assert "record was removed" in client.get(f"/api/v1/matches/{old.pk}/record/").json()["detail"]
    assert [client.get(f"/api/v1/{path}/").json() for path in (f"matches/{old.pk}", "leaderboard")] == results
    assert ana.browser.get("/accounts/").status_code == 302, "an old session goes too"
    ana.browser.force_login(ana.user)
    for path in ("", "logs/0/"):
        assert ana.browser.get(f"/matches/{old.pk}/{path}").status_code == 200
    assert "log of ana" in ana.browser.get(f"/matches/{friendly.pk}/logs/0/").text
    assert [Match.objects.get(pk=each.pk).record_path for each in others] == kinds


@pytest.mark.slow
def test_an_export_holds_a_persons_own_things_and_no_secret(worker, rivals, ana):
    match = played(worker, *rivals)
    waiting = Match.objects.get(pk=ana.match(*rivals).json()["id"])
    files = unpacked(ana.browser.post("/accounts/export/").getvalue())
    folder = f"bots/{rivals[0].pk}-mine"
    assert json.loads(files["account.json"])["username"] == "ana"
    assert files[f"{folder}/v1/bot.py"] == talker("ana").encode()
    assert b"log of ana" in files[f"{folder}/logs/match-{match.pk}-0.txt"]
    assert json.loads(files[f"{folder}/results.json"])[0]["wins"] == match.participants.first().wins
    assert json.loads(files["tables/matches.match.requested_by.json"])[0]["id"] == waiting.pk
    assert f"{folder}/ratings.json" in files
    secrets = [
        "boris",
        waiting.seed,
        ana.user.password,
        ana.user.tokens.get().digest,
        rivals[0].team_invitation,
    ]
    assert [each for each in secrets if each.encode() in b"".join(files.values())] == []

    League.objects.update(leaderboard_hidden=True)
    assert f"{folder}/ratings.json" not in unpacked(ana.browser.post("/accounts/export/").getvalue())
    assert [ana.browser.post("/accounts/export/").status_code for _ in range(2)] == [200, 429]


@pytest.fixture
def every_export_is_large(monkeypatch):
    monkeypatch.setattr("arena.privacy.exporting.MAX_FILES_IN_A_REQUEST", 0)


@pytest.mark.usefixtures("every_export_is_large")
def test_a_large_export_is_packed_once_by_a_worker_and_kept_for_a_day(worker, rivals, ana, boris):
    page, download = "/accounts/export/packed/", "/accounts/export/packed/download/"
    assert [ana.browser.post("/accounts/export/").url for _ in range(2)] == [page, page]
    assert "packing them takes a while" in ana.browser.get(page).text
    assert ana.browser.get(download).url == page
    worker.do_all(Export)
    path = Export.objects.get().path
    assert download in ana.browser.get(page).text
    files = unpacked(ana.browser.get(download).getvalue())
    assert files[f"bots/{rivals[0].pk}-mine/v1/bot.py"] == talker("ana").encode()
    assert boris.browser.get(download).url == page

    housekeeping(hours=25)
    assert "No zip is waiting" in ana.browser.get(page).text
    housekeeping(hours=50)
    assert not default_storage.exists(path)


@pytest.mark.usefixtures("every_export_is_large")
def test_a_packed_export_goes_with_its_account(worker, rivals, ana):
    ana.browser.post("/accounts/export/")
    worker.do_all(Export)
    path = Export.objects.get().path
    assert default_storage.exists(path)
    delete(ana)
    housekeeping(hours=25)
    assert not default_storage.exists(path)


def test_a_person_removed_from_a_private_league_exports_nothing_of_it(worker, teacher, ana, boris):
    league = teacher.new_league(is_public=False)
    ana.join(league)
    boris.join(league)
    bot = worker.ready(ana, talker("the first"), league=league.slug)
    bot.teammates.add(boris.user)
    league.memberships.filter(user=ana.user).delete()
    boris.send("post", f"bots/{bot.pk}/versions/", text=talker("the second"))
    assert b"source of the second" in b"".join(
        unpacked(boris.browser.post("/accounts/export/").getvalue()).values()
    )
    assert list(unpacked(ana.browser.post("/accounts/export/").getvalue())) == [
        "account.json",
        "tables/accounts.token.user.json",
    ]


def test_every_link_to_an_account_is_exported_by_fields_that_exist(ana):
    links = {f"{link.model._meta.label_lower}.{link.name}" for link in links_to_accounts()}
    exported = {
        f"{table.rows(ana.user).model._meta.label_lower}.{table.name.rpartition('.')[2]}"
        for table in EXPORTED_TABLES
    }
    assert links - exported == {
        "courses.grade.member",  # organisers hand grades out
        "bots.bot.disqualified_by",  # the bot is someone else's
        "tournaments.entry.owner_at_start",  # it is in its bot's folder
        "rehearsals.sample.user",  # nobody is behind it
        "privacy.export.user",  # it is the export
        "accounts.user_groups.user",
        "accounts.user_user_permissions.user",
    }
    for table in EXPORTED_TABLES:
        named_fields(table.rows(ana.user), table.fields)  # raises for a field that is not there


def test_an_exports_files_keep_the_names_that_they_were_released_with():
    moved = {"courses.student.user", "courses.trial.practised_by", "languages.readerslanguage.user"}
    names = [table.name for table in EXPORTED_TABLES]
    assert moved <= set(names)
    assert len(names) == len(set(names))


@pytest.mark.slow
def test_an_export_says_which_file_is_damaged_and_holds_the_rest(worker, rivals, ana):
    match = played(worker, *rivals)
    worker.ready(ana, talker("the second"))
    default_storage.delete(rivals[0].active_version.source.path)
    default_storage.delete(match.participants.first().log_path)
    files = unpacked(ana.browser.post("/accounts/export/").getvalue())
    folder = f"bots/{rivals[0].pk}-mine"
    assert b"missing or damaged" in files[f"{folder}/v1.txt"]
    assert b"missing or damaged" in files[f"{folder}/logs/match-{match.pk}-0.txt"]
    assert files[f"{folder}/v2/bot.py"] == talker("the second").encode()


def test_an_erased_source_leaves_the_workers_cache_and_the_others_stay(settings, worker, ana, boris):
    settings.PROGRAM_CACHE_MIB = 10
    mine, his = worker.ready(ana, talker("ana")), worker.ready(boris, talker("boris"))
    assert file_cache.read(mine.active_version.source_id)
    delete(ana)
    forget_erased_programs()
    assert file_cache.read(mine.active_version.source_id) is None
    assert file_cache.read(his.active_version.source_id)


@pytest.mark.slow
def test_a_deleted_account_is_gone_and_others_results_stay(
    worker, rivals, ana, boris, teacher, house, client
):
    mine, his = rivals
    match = played(worker, mine, his)
    played(worker, his, house["greedy"])
    files = [mine.active_version.source.path, match.participants.first().log_path]

    def his_rating():
        rows = client.get("/api/v1/leaderboard/").json()["results"]
        return next((row["elo"], row["games"]) for row in rows if row["name"] == "his")

    before = his_rating()
    assert "not your name" in delete(ana, "boris").text
    assert delete(ana).url == "/"
    refit_stale_ladders()
    housekeeping(days=2)

    assert his_rating() == before
    Replay(checked_record(client.get(f"/api/v1/matches/{match.pk}/record/").json())).verify()
    assert "log of boris" in boris.browser.get(f"/matches/{match.pk}/logs/1/").text
    assert (ana.api.get("/api/v1/tokens/").status_code, ana.browser.get("/accounts/").status_code) == (
        401,
        302,
    )
    assert not any(map(default_storage.exists, files))
    assert client.get("/api/v1/bots/?search=ana").json()["results"] == []
    assert client.get(f"/api/v1/bots/{mine.pk}/").json()["owner"] == f"deleted-{ana.user.pk}"
    for path in (
        f"/bots/{mine.pk}/",
        f"/bots/{mine.pk}/versions/1/source/",
        f"/matches/{match.pk}/logs/0/",
        "/leagues/basic/likeness/",
        "/api/v1/leagues/basic/sources/",
    ):
        page = teacher.browser.get(path)
        assert (page.status_code, b"of ana" in page.getvalue()) == (200, False)
    assert add_user("ana").pk != ana.user.pk
    with pytest.raises(Refusal):
        add_user("Deleted-999")


@pytest.mark.slow
def test_a_queued_match_is_still_played_and_the_source_goes_afterwards(worker, rivals, ana, boris):
    match, source = boris.match(*rivals).json()["id"], rivals[0].active_version.source.path
    delete(ana)
    housekeeping(days=2)
    worker.play_all()
    assert (
        list(Participant.objects.filter(match=match).values_list("match__status", "faults"))
        == [("finished", 0)] * 2
    )
    housekeeping(days=4)
    housekeeping(days=6)
    assert not default_storage.exists(source)


@pytest.mark.parametrize("uploaded", ["before", "after"])
@pytest.mark.slow
def test_the_same_program_of_someone_else_is_kept(worker, ana, boris, uploaded):
    mine = worker.ready(ana, talker("both"))
    if uploaded == "after":
        delete(ana)
    his = worker.ready(boris, talker("both"))
    delete(ana)
    housekeeping(days=2)
    assert Bot.objects.get(pk=mine.pk).retired
    assert "source of both" in boris.browser.get(f"/bots/{his.pk}/versions/1/source/").text


def test_a_teams_bot_goes_to_a_teammate(worker, ana, boris):
    bot = worker.ready(ana, talker("a team"))
    bot.teammates.add(boris.user)
    delete(ana)
    housekeeping(days=2)
    bot.refresh_from_db()
    assert (bot.owner, bot.retired, bot.teammates.count()) == (boris.user, False, 0)
    assert "source of a team" in boris.browser.get(f"/bots/{bot.pk}/versions/1/source/").text


def test_a_league_is_not_left_without_an_organiser(teacher, ana):
    league = teacher.new_league()
    ana.join(league)
    assert "only organiser" in delete(teacher).text
    league.memberships.update(is_organiser=True)
    assert delete(teacher).status_code == 302


def test_an_account_with_a_password_is_deleted_only_with_it():
    person = Person("vera")
    person.user.set_password("tablic-na-stolu")
    person.user.save()
    person.browser.force_login(person.user)
    assert "not your password" in delete(person).text
    delete(person, "tablic-na-stolu")
    assert not User.objects.filter(is_active=True).exists()
