import inspect
import json
import re
import textwrap

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.accounts.services import add_user
from arena.bots.models import Version
from arena.bots.store import store_program
from arena.leagues.models import League
from arena.similarity.base_files import hashes_of_handout
from arena.similarity.fingerprinting.fingerprints import runs
from arena.similarity.models import Fingerprint, SimilarityReport
from arena.web.refusal import Refusal
from bots_sandbox import Program
from bots_sandbox.program import zip_files
from tablic.house import house_program
from tablic.starters import STARTERS
from tests.arena.grades.terms import grade, in_days, set_milestone
from tests.arena.helpers.results import finish, made_up_version, rated_match, refit_stale_ladders
from tests.arena.tournaments.cups import Cup
from tests.bots import FIRST_OPTION
from tests.test_docs import blocks

CAREFUL = house_program("careful").files["bot.py"].decode()
OWN_WORK = """
def longest_chain(cards, links, depth=0):
    best, seen = [], {card: False for card in cards if card not in links}
    while depth < len(cards) and not all(seen.values()):
        try:
            step = next(each for each in reversed(cards) if links.get(each) in seen)
        except StopIteration:
            break
        finally:
            depth += 1
        best = max(best, [step, *longest_chain(cards[1:], links, depth)], key=len)
    assert isinstance(best, list), (cards, links)
    return best or [cards[0]] * (depth % 3)
"""


def disguised(source):
    plain = re.sub(r'""".*?"""', '"""Mine."""', source, flags=re.DOTALL)
    return "# my own work\n" + plain.replace("judge", "sudija").replace("links", "veze").replace(
        "0.6", "0.55"
    )


def written(league, owner, source, name="bot", **others):
    version = made_up_version(league, add_user(owner) if isinstance(owner, str) else owner, name)
    files = {path: text.encode() for path, text in ({"bot.py": source} | others).items()}
    version.source = version.built = store_program(Program(files, "python", "bot.py"))
    version.save()
    return version


def groups(teacher, league, worker):
    path = f"leagues/{league.slug}/similarity/"
    assert teacher.send("post", path).status_code == 202
    worker.do_all(SimilarityReport)
    found = teacher.send("get", path).json()["results"]
    return sorted([each["own"]["owner"] for each in group["members"]] for group in found)


def test_copies_are_found_through_disguise_but_given_code_is_no_likeness(teacher, course, worker):
    starter, tutorial = STARTERS["python"].read_text(), blocks("docs/authors/first-bot.md", "python")[-1]
    sources = {
        "disguised": disguised(CAREFUL),
        "one": tutorial,
        "two": tutorial,
        "lazy": starter,
        "idle": starter.replace("0.1 *", "0.2 *"),
        "author": FIRST_OPTION + OWN_WORK,
        "copier": disguised(OWN_WORK) + starter,
    }
    for owner, source in sources.items():
        written(course, owner, source)
    Fingerprint.objects.filter(program=Version.objects.get(bot__owner__username="disguised").source).delete()
    assert groups(teacher, course, worker) == [["author", "copier"], ["house", "disguised"]]
    starters = teacher.browser.get("/leagues/algorithms/likeness/").context["starters"]
    assert {each.version.bot.owner_name for each in starters} == {"one", "two", "lazy", "idle"}

    base = SimpleUploadedFile("base.py", OWN_WORK.encode())
    teacher.browser.post("/leagues/algorithms/base-files/", {"file": base})
    assert groups(teacher, course, worker) == [["house", "disguised"]]


def test_side_by_side_marks_the_shared_lines_and_who_was_first(teacher, course):
    first = written(course, "author", "import os\n\n" + OWN_WORK)
    second = written(course, "copier", disguised(OWN_WORK) + "\n\nprint('<b>mine</b>')\n")
    page = teacher.browser.get(f"/leagues/algorithms/likeness/{second.pk}/{first.pk}/")
    (*_, earlier, (left,)), (*_, (right,)) = page.context["sides"]
    assert earlier.version == first
    for file in (left, right):
        marked = "\n".join(line for each in file.passages if each.number for _, line in each.lines)
        assert ("StopIteration" in marked, "import os" in marked, "mine" in marked) == (True, False, False)
    assert "<b>mine" not in page.text


def test_graded_versions_and_the_owners_earlier_leagues_are_covered(teacher, ana, course, worker, wait):
    later = teacher.new_league(name="Next year")
    ana.join(later)
    written(course, "last-year", OWN_WORK)
    set_milestone(teacher, later)
    written(later, ana.user, disguised(OWN_WORK))
    wait(days=1)
    grade()
    assert later.comparisons.count() == 1
    written(later, ana.user, FIRST_OPTION)
    assert groups(teacher, later, worker) == [["last-year", "ana"]]
    assert groups(teacher, course, worker) == []


def test_many_copies_are_one_group_and_every_member_can_be_reached(teacher, course, worker):
    for number in range(33):
        written(course, f"copier{number}", OWN_WORK)
    assert [len(group) for group in groups(teacher, course, worker)] == [33]
    assert "copier32" in teacher.browser.get("/leagues/algorithms/likeness/?all=yes").text


@pytest.mark.slow
def test_a_copy_of_a_house_or_reference_bot_is_marked_for_staff_or_refused(
    teacher, ana, boris, course, worker
):
    assert course.refuses_copies
    League.objects.filter(pk=course.pk).update(refuses_copies=False)
    bot = worker.ready(ana, disguised(CAREFUL), league=course.slug)
    assert bot.active_version.copy_of == "careful"
    cup = Cup(teacher, [bot], league=course.slug, starts_at=in_days(1))
    assert ["copy of careful" in cup.page("entries/", each) for each in (teacher, boris)] == [True, False]
    finish(rated_match(bot.active_version, course.bots.get(name="greedy").active_version), 4)
    refit_stale_ladders()
    boards = [each.browser.get("/leagues/algorithms/").text for each in (teacher, boris)]
    assert ["copy of careful" in each for each in boards] == [True, False]

    model = written(course, teacher.user, FIRST_OPTION + OWN_WORK, "model").bot
    teacher.browser.post(f"/bots/{model.pk}/reference/", {"reference": "yes"})
    teacher.browser.post(
        "/leagues/algorithms/reference-bots/", {"house_bots": ["greedy"], "refuses_copies": "on"}
    )
    assert list(course.bots.competing().filter(owner=None).values_list("name", flat=True)) == ["greedy"]
    for source, original in ((CAREFUL, "careful"), (FIRST_OPTION + disguised(OWN_WORK), "model")):
        refused = worker.ready(boris, source, f"not {original}", league=course.slug).versions.get()
        assert (refused.status, original in refused.error) == ("rejected", True)
    assert worker.ready(boris, STARTERS["python"].read_text(), league=course.slug).active_version


LIBRARY = {"wrap/__init__.py": inspect.getsource(textwrap), "wrap-1.dist-info/RECORD": "wrap/__init__.py,,\n"}


def test_a_library_that_both_pack_is_no_likeness_but_a_copy_that_poses_as_one_is(teacher, course, worker):
    written(course, "author", OWN_WORK, **LIBRARY)
    written(course, "unrelated", inspect.getsource(json.detect_encoding), **LIBRARY)
    assert groups(teacher, course, worker) == []
    written(course, "copier", "import vendor.mine", **{"vendor/mine.py": disguised(OWN_WORK)})
    assert groups(teacher, course, worker) == [["author", "copier"]]


def test_a_copy_behind_filler_is_found_and_shown(teacher, course, worker):
    first = written(course, "author", OWN_WORK)
    second = written(course, "copier", "filler = [1, 2]\n" * 15_000 + disguised(OWN_WORK))
    assert groups(teacher, course, worker) == [["author", "copier"]]
    page = teacher.browser.get(f"/leagues/algorithms/likeness/{second.pk}/{first.pk}/").text
    assert (page.count("StopIteration"), "Lines not shown: 14802" in page) == (2, True)


def test_a_source_that_is_too_long_to_compare_is_listed(teacher, course, worker, monkeypatch):
    monkeypatch.setattr("arena.similarity.fingerprinting.fingerprints.MAX_TOKENS", 5000)
    written(course, "author", OWN_WORK)
    written(course, "padder", "a = 1\n" * 2000 + OWN_WORK)
    groups(teacher, course, worker)
    partial = teacher.browser.get("/leagues/algorithms/likeness/").context["partial"]
    assert [each.version.bot.owner_name for each in partial] == ["padder"]


def test_a_copier_who_joins_the_team_stays_in_the_report(teacher, ana, boris, course, worker, wait):
    original = written(course, ana.user, OWN_WORK)
    written(course, boris.user, disguised(OWN_WORK), "copy")
    wait(days=1)
    assert boris.send("post", "bots/join/", invitation=original.bot.team_invitation).status_code == 200
    assert groups(teacher, course, worker) == [["ana", "boris"]]
    wait(days=1)
    written(course, ana.user, OWN_WORK + "# now as a team\n")
    assert groups(teacher, course, worker) == [["ana", "boris"]]


def test_a_teammates_own_copy_of_the_teams_bot_is_no_likeness(teacher, ana, boris, course, worker, wait):
    team = written(course, ana.user, FIRST_OPTION).bot
    boris.send("post", "bots/join/", invitation=team.team_invitation)
    wait(days=1)
    written(course, ana.user, OWN_WORK)
    written(course, boris.user, disguised(OWN_WORK), "experiment")
    assert groups(teacher, course, worker) == []


def test_what_staff_upload_to_debug_is_left_out_even_once_they_are_not_staff(
    teacher, ana, assistant, course, worker
):
    written(course, ana.user, FIRST_OPTION + OWN_WORK)
    worker.ready(assistant, FIRST_OPTION + OWN_WORK, league=course.slug)
    assert groups(teacher, course, worker) == []
    course.memberships.filter(user=assistant.user).update(is_assistant=False)
    assert groups(teacher, course, worker) == []


def test_a_student_who_later_becomes_an_assistant_stays_in_the_report(teacher, ana, boris, course, worker):
    written(course, ana.user, OWN_WORK)
    written(course, boris.user, disguised(OWN_WORK), "copy")
    assert course.memberships.filter(user=boris.user).update(is_assistant=True)
    assert groups(teacher, course, worker) == [["ana", "boris"]]


def test_a_copyright_line_does_not_make_a_strategy_a_library(teacher, course, worker):
    for owner, source in (("author", OWN_WORK), ("copier", disguised(OWN_WORK))):
        strategy = f"# Copyright (c) {owner}\nfrom tablic import Move\n{source}"
        written(course, owner, f"import strategy  # {owner}", **{"strategy.py": strategy})
    assert groups(teacher, course, worker) == [["author", "copier"]]


def test_the_api_has_no_route_that_compares_in_the_web_server(teacher, course):
    assert teacher.send("get", "leagues/algorithms/likeness/").status_code == 404


HEADER = (
    "inline int top(vector<int> all) { for (int i = 0; i < n; i++) best = max(best, all[i]); return best; }"
)
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": OWN_WORK.splitlines(keepends=True)}]})


@pytest.mark.parametrize(
    ("name", "content", "language", "source"),
    [
        ("course.hpp", HEADER.encode(), "cpp", HEADER),
        ("course.h", HEADER.encode("utf-16"), "c", HEADER),
        ("handout.txt", HEADER.encode(), "java", HEADER),
        ("lab.ipynb", NOTEBOOK.encode(), "python", OWN_WORK),
        (
            "two.zip",
            zip_files({"a.py": FIRST_OPTION.encode(), "b.py": OWN_WORK.encode()}),
            "python",
            OWN_WORK,
        ),
        ("both.zip", zip_files({"a.py": OWN_WORK.encode(), "b/c.hpp": HEADER.encode()}), "cpp", HEADER),
        (
            "lib.zip",
            zip_files({k: v.encode() for k, v in LIBRARY.items()}),
            "python",
            LIBRARY["wrap/__init__.py"],
        ),
    ],
    ids=lambda value: value[:11] if isinstance(value, str) else "",
)
def test_any_source_is_taken_as_a_base_file(name, content, language, source):
    assert (
        set() < set(runs(language, source).hashes.tolist()) <= set(hashes_of_handout(name, content).tolist())
    )


def test_a_base_file_without_code_is_refused():
    with pytest.raises(Refusal, match="no source code"):
        hashes_of_handout("notes.zip", zip_files({"notes.md": b"Read chapter 2."}))
