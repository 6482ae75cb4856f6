"""The main job, as every set-up must do it."""

import io
import re
import zipfile

from arena.ladder.pairing import FIRM_MARGIN
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tests.end_to_end.running import wait_for

LOOKS_AROUND = """\
import os
try:
    print("read", open({canary!r}).read())
except OSError:
    print("kept out", sorted(name for name in os.environ if "URL" in name or "ARENA" in name))
"""


def upload_and_see_it_ranked(site):
    """The starter, with a few lines before it that show in its log whether it was sandboxed."""
    for path in re.findall(r'"(/static/[^"]+)"', site.http.get("/").raise_for_status().text):
        site.http.get(path).raise_for_status()
    tutorial = site.http.get("/learn/first-bot/", headers={"Accept-Language": "sr-Latn"})
    assert "Vaš prvi bot" in tutorial.text  # the docs and the catalogs were installed too
    kit = zipfile.ZipFile(io.BytesIO(site.http.get(site.api("kit/")["url"]).content))
    assert {"tablic/house/expert/basic.weights", "bots_sandbox/program.py"} <= set(kit.namelist())
    canary = site.folder / "canary.txt"
    canary.write_text("tweet")
    token, starter = site.token("ana"), site.http.get("/bots/starters/python/").text
    created = site.upload(token, LOOKS_AROUND.format(canary=str(canary)) + starter)
    assert created.status_code == 201, created.text

    row = wait_for("a rating", lambda: site.row("mine"))
    assert row["low"] < row["elo"] < row["high"]
    assert (row["owner"], site.row("greedy")["elo"]) == ("ana", 1500)
    # The ladder plays on, so the rating may already be firm.
    assert row["provisional"] == (row["high"] - row["elo"] > FIRM_MARGIN)
    match = site.finished_matches(row["bot"])[-1]
    assert match["faults"] == [0, 0]
    Replay(checked_record(site.api(f"matches/{match['id']}/record/"))).verify()
    assert (
        site.api(f"matches/{match['id']}/logs/", headers=token)["results"][0]["log"].count("kept out []") == 8
    )
    return token
