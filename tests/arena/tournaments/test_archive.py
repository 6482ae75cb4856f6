import io
import json
import zipfile

import pytest
from click.testing import CliRunner

from arena.bots.models import Bot
from arena.matches.models import Match
from arena.tournaments.models import Tournament
from tablic.cli import main
from tests.arena.tournaments.cups import Cup
from tests.bots import FIRST_OPTION


def download(cup):
    packed = cup.organiser.api.get(f"/api/v1/tournaments/{cup.id}/archive/").getvalue()
    archive = zipfile.ZipFile(io.BytesIO(packed))
    return packed, {name: json.loads(archive.read(name)) for name in archive.namelist()}


@pytest.fixture
def verify(tmp_path):
    def run(files, folder="", encoding="utf-8"):
        path = tmp_path / "cup.zip"
        if isinstance(files, bytes):
            path.write_bytes(files)
        elif isinstance(files, dict):
            with zipfile.ZipFile(path, "w") as archive:
                for name, content in files.items():
                    archive.writestr(folder + name, json.dumps(content, ensure_ascii=False).encode(encoding))
                    archive.writestr(f"__MACOSX/{folder}{name}", b"\0\5\26\7")
        else:
            path = files
        done = CliRunner().invoke(main, ["verify", str(path)], catch_exceptions=False)
        return done.exit_code, done.output

    return run


@pytest.fixture
def field(ana, worker, house):
    return [
        *(worker.ready(ana, FIRST_OPTION, name) for name in ("Čeda", "Đura")),
        house["greedy"],
        house["random"],
    ]


def changed(files, change):
    copy = json.loads(json.dumps(files))
    manifest = copy["tournament.json"]
    change(manifest, copy, copy[manifest["fixtures"][0]["match"]["file"]])
    return copy


def swap_opponents(manifest, *_):
    first, second = (each["entrants"] for each in manifest["fixtures"][:2])
    first[1], second[1] = second[1], first[1]


def swap_records(manifest, *_):
    first, second = manifest["fixtures"][:2]
    first["match"], second["match"] = second["match"], first["match"]


FORGERIES = [
    (lambda m, *_: m["standings"].reverse(), "line 1 of the standings"),
    (lambda m, *_: m["standings"][2]["tie_breaks"].update(buchholz=99), "line 3 of the standings"),
    (lambda m, *_: m["standings"].pop(), "line 4 of the standings"),
    (lambda m, *_: m["fixtures"].pop(), "the knockout's pairings"),
    (lambda m, *_: m["fixtures"].append(m["fixtures"][-1]), "the knockout's pairings"),
    (lambda m, *_: m["fixtures"].pop(0), "pairings of round 1"),
    (swap_opponents, "pairings of round 1"),
    (swap_records, "not those that were paired"),
    (lambda m, *_: m["fixtures"][-1]["places"].reverse(), "another result"),
    (lambda m, *_: m["fixtures"][0].pop("match"), "no record or cause"),
    (lambda m, *_: m["fixtures"][0]["match"].update(seed_hash="0" * 64), "not the one that was announced"),
    (lambda m, files, _: files.pop(m["fixtures"][0]["match"]["file"]), "is missing"),
    (lambda m, _, record: record["games"][0]["rounds"][0]["deck"].reverse(), "does not follow from the seed"),
    (lambda m, *_: m.update(deals=2), "wrong number of deals"),
    (lambda m, *_: m.update(target=2), "target: it differs"),
    (lambda m, *_: m["plan"].update(size=10**9), "don't fit"),
    (lambda m, *_: m["fixtures"][0].update(entrants=[1, 99]), "malformed"),
    (lambda m, *_: m.update(entrants=7), "entrants: expected a list"),
    (lambda m, *_: m["plan"].update(edition=99), "ranking rules is unknown"),
    (lambda m, *_: m.update(format=2), "not a tournament in format 1"),
]


def test_an_archive_verifies_however_it_was_repacked_and_no_forgery_does(
    teacher, field, worker, verify, tmp_path
):
    cup = Cup(teacher, field, format="swiss", playoff=2, deals=1)
    cup.play_for_real(worker)
    packed, files = download(cup)
    status, report = verify(packed)
    assert (status, "Matches: 5." in report, f"First place: {cup.table[0][1]}." in report) == (0, True, True)
    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path / "outer/cup")
    for path in ("outer", "outer/cup", "outer/cup/tournament.json"):
        assert verify(tmp_path / path) == (0, report)
    for folder, encoding in (("cup (1)/", "utf-8-sig"), ("a\\b\\", "utf-16")):
        assert verify(files, folder, encoding) == (0, report)
    for change, words in FORGERIES:
        status, said = verify(changed(files, change))
        assert (status, words in said) == (1, True), said
    assert "damaged or incomplete" in verify(packed[:-100])[1]
    assert "has 0 files tournament.json" in verify({"bot.py": 1})[1]


@pytest.mark.parametrize(
    "settings",
    [{"playoff": 3}, {"format": "swiss", "rounds": 3, "playoff": 2}, {"format": "double_elimination"}],
)
@pytest.mark.slow
def test_withdrawals_awards_and_disqualifications_verify_too(teacher, field, worker, verify, settings):
    cup = Cup(teacher, field, deals=1, **settings)
    stuck = cup.queued[0]
    Match.objects.filter(pk=stuck.pk).update(status="failed")
    cup.act("award", match=stuck.pk, bot=stuck.participants.last().bot_id)
    worker.play_all()
    cup.act(f"entries/{field[1].pk}/withdraw")
    cup.play_for_real(worker)
    cup.act(f"entries/{field[2].pk}/disqualify")
    status, report = verify(download(cup)[0])
    assert (status, "award × 1" in report) == (0, True), report


@pytest.mark.slow
def test_extra_deals_verify(teacher, field, worker, verify):
    cup = Cup(teacher, field[:2], format="single_elimination", deals=1)
    cup.play_for_real(worker)
    packed, files = download(cup)
    assert "Games: 8." in verify(packed)[1]
    assert (
        "wrong number of deals"
        in verify(changed(files, lambda m, _, record: record.update(games=record["games"][:6])))[1]
    )


def test_an_archive_without_an_edition_is_checked_by_the_first_ranking_rules(teacher, field, worker, verify):
    cup = Cup(teacher, field, format="swiss", rounds=2, deals=1)
    worker.play_all()
    winner = cup.matches[0].participants.order_by("wins", "position").last()
    cup.act(f"entries/{winner.bot_id}/withdraw")
    Tournament.objects.update(edition=1)
    Bot.objects.filter(pk=field[0].pk).update(name="renamed")
    cup.play_for_real(worker)
    _, files = download(cup)
    assert verify(changed(files, lambda m, *_: m["plan"].pop("edition")))[0] == 0
    assert "of the standings" in verify(changed(files, lambda m, *_: m["plan"].update(edition=2)))[1]
