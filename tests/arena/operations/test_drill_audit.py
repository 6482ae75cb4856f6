"""The drill's audit must notice each thing that it promises."""

import json

from django.core.files.storage import default_storage
from django.db.models import F

from arena.ladder.models import Rating
from arena.matches.models import HeadToHead, Participant
from benchmarks.drill.audit import audit
from tests.arena.privacy.test_personal_data import played
from tests.bots import FIRST_OPTION


def test_each_kind_of_damage_is_found(worker, ana, house, tmp_path):
    bot = worker.ready(ana)
    match = played(worker, bot, house["greedy"])
    uploads = tmp_path / "uploads.json"
    uploads.write_text(json.dumps([(bot.pk, FIRST_OPTION)]))
    damages = {
        "every accepted upload exists": lambda: uploads.write_text(json.dumps([(bot.pk, "lost")])),
        "every match has exactly one result": lambda: HeadToHead.objects.update(games=F("games") * 2),
        "ratings equal a fresh fit": lambda: Rating.objects.update(elo=F("elo") + 1),
        "no bot was blamed": lambda: Participant.objects.update(faults=1),
        "every record verifies": lambda: default_storage.delete(match.record_path),
    }
    broken = set()
    for promise, damage in [(None, lambda: None), *damages.items()]:
        damage()
        broken |= {promise} - {None}
        assert {each for each, findings in audit(uploads)["wrong"].items() if findings} == broken
