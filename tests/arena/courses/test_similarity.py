import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from arena.accounts.services import add_user
from arena.bots.models import Fingerprint, Version
from arena.bots.store import store_program
from arena.courses.models import Comparison
from bots_sandbox import Program
from tablic.house import house_program
from tablic.starters import STARTERS
from tests.arena.courses.terms import grade, in_days, set_milestone
from tests.arena.results import finish, made_up_version, rated_match, refit_stale_ladders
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


def written(league, owner, source, name="bot"):
    version = made_up_version(league, add_user(owner) if isinstance(owner, str) else owner, name)
    version.source = version.built = store_program(Program({"bot.py": source.encode()}, "python", "bot.py"))
    version.save()
    return version


def groups(teacher, league, worker):
    path = f"leagues/{league.slug}/similarity/"
    assert teacher.send("post", path).status_code == 202
    worker.do_all(Comparison)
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
    assert len(teacher.send("get", "leagues/algorithms/likeness/").json()["results"]) == 2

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


def test_many_copies_are_one_group_and_every_pair_can_be_reached(teacher, course, worker):
    for number in range(33):
        written(course, f"copier{number}", OWN_WORK)
    assert [len(group) for group in groups(teacher, course, worker)] == [33]
    assert teacher.send("get", "leagues/algorithms/likeness/").json()["count"] == 33 * 32 // 2
    assert "copier32" in teacher.browser.get("/leagues/algorithms/likeness/?all=yes").text


@pytest.mark.slow
def test_a_copy_of_a_house_or_reference_bot_is_marked_for_staff_or_refused(
    teacher, ana, boris, course, worker
):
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
