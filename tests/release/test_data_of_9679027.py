"""A site that 9679027 stored opens whole, and goes on. `makers/release_9679027.py` says what is in it."""

import pytest

from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tests.end_to_end.running import wait_for
from tests.release.stored_sites import HOUSE_AFTER_AN_UPGRADE, Release, differences

RELEASE = Release("9679027")
SITE = RELEASE.facts
# The release said "no bot" of a member whose only upload was rejected.
CORRECTED = ["teacher leagues/class/closing-runs/1/grades/ 1 results 4 bot: was None, is 15"]
# The release had no assistants for its refusals to name.
CORRECTED += [
    f'teammate leagues/class/{route}/ 1 detail: was "Only this league\'s organisers can do that.", '
    'is "Only this league\'s organisers and assistants can do that."'
    for route in ("members", "closing-runs/1", "closing-runs/1/grades")
]


@pytest.mark.slow
def test_everything_is_as_it_was_and_goes_on(open_release):
    site = open_release(RELEASE)
    assert RELEASE.changed_answers(site) == CORRECTED
    assert RELEASE.house_version_numbers(site) == HOUSE_AFTER_AN_UPGRADE
    for name in ("Đorđe", "đorđe"):
        RELEASE.signed_in(site, name).close()
    author = RELEASE.signed_in(site, "author")
    review = author.get(f"/matches/{SITE['reviewed']}/replay/1/review/").json()
    assert list(differences(SITE["review"], review, "the review")) == []
    state = f"/play/{SITE['table']}/state/"
    assert author.get(state).json()["step"] == 1

    site.spawn("worker", "--workers=1")
    site.spawn("scheduler")
    wait_for("the bot's reply at the open table", lambda: author.get(state).json()["step"] > 1)
    author.close()
    winter = SITE["tournaments"]["mid_round"]
    teacher = {"headers": RELEASE.tokens["teacher"]}
    wait_for("the Swiss", lambda: site.api(f"tournaments/{winter}/", **teacher)["status"] == "finished")
    matches = site.api(f"matches/?tournament={winter}", **teacher)["results"]
    assert [match["faults"] for match in matches] == [[0, 0]] * 4
    for match in matches:
        Replay(checked_record(site.api(f"matches/{match['id']}/record/", **teacher))).verify()
    assert "Traceback" not in site.output
