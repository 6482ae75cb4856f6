"""What a long match or a talkative bot costs the site."""

import json
import tracemalloc

from django.core.files.storage import default_storage

from arena.matches.files import record_for, store_record
from arena.matches.models import Match, Participant
from tests.arena.helpers.results import finish, made_up_version, rated_match


def peak_memory(client, page):
    assert client.get(page).status_code == 200  # loads its templates
    tracemalloc.start()
    try:
        client.get(page)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_no_view_of_a_long_match_holds_its_whole_record(ana, worker, house, client):
    match = Match.objects.get(pk=ana.match(house["greedy"], house["random"]).json()["id"])
    Match.objects.filter(pk=match.pk).update(deals=1, target=101)
    worker.play_all()
    match.refresh_from_db()
    record = record_for(match, None)
    record["games"] *= 100
    Match.objects.filter(pk=match.pk).update(record_path=store_record(match, record))
    assert client.get(f"/api/v1/matches/{match.pk}/record/").json() == record
    text = len(json.dumps(record))  # parsed, it takes seven times as much
    for page in ("", "replay/", "replay/200/"):
        assert peak_memory(client, f"/matches/{match.pk}/{page}") < 2 * text


def test_a_bot_keeps_only_its_latest_ladder_logs(ana, league, house):
    version, paths = made_up_version(league, ana.user, "mine"), []
    for _ in range(22):
        finish(match := rated_match(version, house["greedy"].active_version), 0, games=2, faulting=0)
        paths.append(match.participants.first().log_path)
    assert [default_storage.exists(path) for path in paths] == [False] * 2 + [True] * 20
    oldest = Participant.objects.filter(version=version).earliest("pk").match_id
    assert "keeps the logs of its last 20" in ana.browser.get(f"/matches/{oldest}/logs/0/").text
