import io
import zipfile
from unittest import mock

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.bots.checking import run_check
from arena.bots.models import Bot, Check, Version
from arena.jobs import life_cycle
from arena.jobs.models import Host
from arena.leagues.models import League
from arena.operations.setup import fill_site
from tests.bots import FIRST_OPTION, program, scripted
from tests.saved_as import SAVED_AS

SECOND = FIRST_OPTION + "# changed\n"


def seen_by(client, bot):
    return client.get(f"/api/v1/bots/{bot.pk}/").json()


def statuses(person, bot):
    found = seen_by(person.api, bot)
    return found["active_version"], [version["status"] for version in found["versions"]]


def test_an_upload_is_checked_and_becomes_active(ana, worker):
    response = ana.upload()
    bot = Bot.objects.get(pk=response.json()["id"])
    assert response.status_code == 201
    assert (
        response.json().items()
        >= {"name": "mine", "owner": "ana", "league": "basic", "active_version": None}.items()
    )
    assert statuses(ana, bot) == (None, ["checking"])
    worker.check_all()
    assert statuses(ana, bot) == (1, ["ready"])


def test_a_name_is_one_bot_for_each_owner_and_league(ana, boris):
    uploads = [
        ana.upload(name="čika"),
        ana.upload(SECOND, " c\u030cika "),
        ana.upload(name="čika", league="classic"),
        boris.upload(name="čika"),
    ]
    assert [len(each.json()["versions"]) for each in uploads] == [1, 2, 1, 1]


def test_the_same_program_however_it_is_saved_adds_no_version(ana):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("folder/bot (1).py", FIRST_OPTION)
        archive.writestr("__MACOSX/folder/._bot (1).py", b"\0\5")
    for content in (*(save(FIRST_OPTION) for save in SAVED_AS.values()), packed.getvalue()):
        assert len(ana.upload(content).json()["versions"]) == 1
    assert Check.objects.count() == 1


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def play(:\n", "SyntaxError"),
        (scripted("1 / 0"), "ZeroDivisionError"),
        (scripted("while True: pass"), "computing time"),
        (scripted("hoard = bytearray(2**32)"), "MiB of memory"),
        (scripted("answer = {'card': request['table'][0]}"), "not in the hand"),
        (scripted("print('\\0\\x1b'); sys.exit(2)"), "\\x00"),
    ],
    ids=["syntax", "crash", "loop", "memory", "illegal", "nul"],
)
@pytest.mark.slow
def test_a_bad_version_is_rejected_its_owner_reads_why_and_the_old_one_plays_on(ana, worker, source, words):
    League.objects.update(bank_ms=300)
    worker.ready(ana)
    bot = worker.ready(ana, source)
    assert statuses(ana, bot) == (1, ["ready", "rejected"])
    assert words in seen_by(ana.api, bot)["versions"][1]["error"]
    assert words in ana.browser.get(bot.get_absolute_url()).text


def test_errors_and_source_are_for_the_owner_and_organisers(ana, boris, teacher, client, worker):
    bot = worker.ready(ana, "import my_secret_idea\n")
    source = f"/api/v1/bots/{bot.pk}/versions/1/source/"
    for browser, trusted in (
        (ana.browser, True),
        (teacher.browser, True),
        (boris.browser, False),
        (client, False),
    ):
        for page in (f"/api/v1/bots/{bot.pk}/", "/api/v1/bots/", bot.get_absolute_url()):
            assert ("my_secret_idea" in browser.get(page).text) == trusted
        assert browser.get(source).status_code == (200 if trusted else 403)

    assert teacher.browser.post(f"/bots/{bot.pk}/change/", {"public": "yes"}).status_code == 403
    ana.browser.post(f"/bots/{bot.pk}/change/", {"public": "yes"})
    assert (
        zipfile.ZipFile(io.BytesIO(client.get(source).content)).read("bot.py") == b"import my_secret_idea\n"
    )


def test_the_last_upload_is_active_whichever_check_ends_last(ana, worker):
    bot = Bot.objects.get(pk=ana.upload().json()["id"])
    slow = life_cycle.claim(Check.objects.all(), "test")
    worker.ready(ana, SECOND)
    run_check(slow, worker.host)
    assert statuses(ana, bot) == (2, ["ready", "ready"])


def test_an_earlier_version_comes_back_by_its_file_or_its_button(ana, boris, worker):
    worker.ready(ana)
    bot = worker.ready(ana, SECOND)
    assert ana.upload().json()["active_version"] == 1
    assert boris.browser.post(f"/bots/{bot.pk}/versions/2/activate/").status_code == 403
    ana.browser.post(f"/bots/{bot.pk}/versions/2/activate/")
    assert statuses(ana, bot) == (2, ["ready", "ready"])


@pytest.mark.slow
def test_a_rejected_file_is_checked_again_under_new_limits(ana, teacher, league, worker):
    hungry = scripted("pass", before="hoard = bytearray(200 * 2**20)")
    settings = teacher.browser.get("/leagues/basic/settings/").context["form"].initial | {
        "uploads_frozen": "",
        "leaderboard_hidden": "",
    }
    assert ana.browser.post("/leagues/basic/settings/", settings).status_code == 403
    teacher.browser.post("/leagues/basic/settings/", settings | {"memory_mib": 128})
    assert statuses(ana, worker.ready(ana, hungry)) == (None, ["rejected"])
    teacher.browser.post("/leagues/basic/settings/", settings)
    assert statuses(ana, worker.ready(ana, hungry)) == (1, ["ready"])


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"source": b""}, "empty"),
        ({"source": b"Rar!\x1a\x07\0"}, "RAR"),
        ({"source": b"PK\3\4 cut off"}, "damaged"),
        ({"source": b"#" * (2**20 + 5)}, "larger than 1 MiB"),
        ({"name": ""}, "name"),
        ({"name": "x" * 41}, "1 to 40"),
        ({"name": "a\u202eb"}, "visible"),
        ({"name": "a\0b"}, "name"),
        ({"league": "modern"}, "no league 'modern'"),
        ({"league": "a\0b"}, "league"),
    ],
    ids=lambda value: repr(value)[:25],
)
def test_what_cannot_be_a_bot_gets_400_and_the_cause(ana, fields, words):
    League.objects.update(packed_mib=1)
    response = ana.upload(**fields)
    assert response.status_code == 400
    assert words in response.json()["detail"]
    assert not ana.user.bots.exists()


def test_the_upload_page_shows_the_cause_and_keeps_the_name(ana):
    page = ana.browser.post(
        "/bots/upload/", {"name": "kept", "league": "basic", "file": SimpleUploadedFile("a.py", b"")}
    )
    assert "is empty" in page.text
    assert 'value="kept"' in page.text


def test_a_huge_request_is_refused_unread_and_a_stranger_at_once(ana, client):
    assert ana.api.post("/api/v1/bots/", CONTENT_LENGTH=str(2**40)).status_code == 413
    assert client.post("/api/v1/bots/", {"name": "x"}).status_code == 401


@pytest.mark.parametrize(("quota", "second_name"), [("most_bots", "other"), ("uploads_an_hour", "mine")])
def test_past_a_quota_the_answer_is_429(ana, boris, quota, second_name):
    League.objects.update(**{quota: 1})
    assert [
        ana.upload().status_code,
        ana.upload(SECOND, second_name).status_code,
        boris.upload().status_code,
    ] == [201, 429, 201]


def test_a_full_disk_is_named_and_leaves_no_half_a_file(ana):
    source = FIRST_OPTION + "# for a full disk\n"
    digest = program(source).digest()
    with mock.patch("os.fsync", side_effect=OSError(28, "No space left on device")):
        assert "No space left" in ana.upload(source).json()["detail"]
    assert not [
        name
        for name in default_storage.listdir(f"programs/{digest[:2]}")[1]
        if digest in name or name.endswith(".part")
    ]
    assert ana.upload(source).status_code == 201


def test_a_language_that_no_worker_has_is_refused_and_not_offered(ana, worker):
    Host.objects.update(languages={"java": "javac is not installed", "c": None})
    assert (
        "javac is not installed" in ana.upload("public class Bot {}", file_name="Bot.java").json()["detail"]
    )
    page = ana.browser.get("/bots/upload/").text
    assert ("C starter" in page, "Java starter" in page) == (True, False)


def test_with_the_unsafe_flag_only_organisers_upload_and_only_their_bots_run(ana, teacher, worker):
    ana.upload()
    Host.objects.update(unsafe=True)
    worker.host.refresh_from_db()
    assert "only from its organisers" in ana.upload(SECOND).json()["detail"]
    assert statuses(teacher, worker.ready(teacher)) == (1, ["ready"])
    assert statuses(ana, ana.user.bots.get()) == (None, ["checking"])
    assert "Unsafe: there is no sandbox" in ana.browser.get("/").text


def active_numbers(house):
    return dict(Version.objects.filter(active_in__in=house.values()).values_list("bot__name", "number"))


def test_an_edited_house_bot_keeps_its_version_and_runs_its_new_files(house):
    with mock.patch("arena.bots.house.house_program", return_value=program(SECOND)):
        fill_site()
    versions = Version.objects.filter(bot__owner=None)
    assert set(versions.values_list("number", "built")) == {(1, program(SECOND).digest())}


def test_a_house_bot_gets_a_new_version_when_its_number_is_raised(house):
    with mock.patch.dict("tablic.house.HOUSE_VERSIONS", careful=2):
        fill_site()
        fill_site()
    assert active_numbers(house) == {"random": 1, "greedy": 1, "careful": 2, "expert": 1}
    fill_site()  # as after going back to the earlier release
    assert (active_numbers(house)["careful"], house["careful"].versions.count()) == (1, 2)


def test_without_a_sandbox_an_organisers_bot_is_not_trusted_if_a_player_could_have_written_it(
    ana, teacher, worker
):
    bot = Bot.objects.get(pk=teacher.upload().json()["id"])
    bot.teammates.add(ana.user)
    Host.objects.update(unsafe=True)
    worker.host.refresh_from_db()
    worker.check_all()
    assert statuses(teacher, bot) == (None, ["checking"])
