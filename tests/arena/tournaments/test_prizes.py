"""Prize categories, guests, and seeding by hand."""

import csv
import io
import json
import zipfile

import pytest

from arena.leagues.notices import unread_notices
from arena.tournaments.models import Tournament
from arena.translation.phrases import say
from tablic.tournament.archive_file import MANIFEST
from tests.arena.helpers.browsing import press
from tests.arena.helpers.results import made_up_version
from tests.arena.helpers.steps import advance_tournaments
from tests.arena.tournaments.cups import Cup, ask, later


def change(cup, bot, person=None, **body):
    return (person or cup.organiser).send("patch", f"tournaments/{cup.id}/entries/{bot.pk}/", **body)


def best(cup, person=None):
    return {each["name"]: [row["name"] for row in each["best"]] for each in cup.get("categories/", person)}


def prize_notices(person):
    return [say(each.text) for each in unread_notices(person.user) if "best" in say(each.text)]


def test_the_best_of_each_category_is_shown_everywhere_and_a_guest_wins_nothing(
    teacher, ana, boris, league, bots, client
):
    guest, first, second = bots(3)
    last = made_up_version(league, boris.user, "his").bot
    prizes = {"categories": ["Juniors"], "given_categories": ["=School", "Nobody's"]}
    cup = Cup(
        teacher, [guest, first, second], starts_at=later(days=1), entry="sign_up", hidden=True, **prizes
    )
    refused = cup.post("entries", boris, bot=last.pk, categories=["=School"])
    assert ("Only the organisers" in refused.text, cup.row.entries.count()) == (True, 3)
    cup.act("entries", boris, bot=last.pk)
    stale = boris.browser.get(f"/tournaments/{cup.id}/")
    change(cup, last, categories=["=School"])
    press(boris.browser, stale, "Save", category=["Juniors"])
    assert cup.get(f"entries/{last.pk}/")["categories"] == ["Juniors", "=School"]
    assert [change(cup, each, ana, categories=["Juniors"]).status_code for each in (guest, second, last)] == [
        200,
        200,
        403,
    ]
    assert [change(cup, guest, each, guest=True).status_code for each in (ana, teacher)] == [403, 200]

    cup.act("start")
    cup.play_on()
    assert change(cup, first, ana, categories=["Juniors"]).status_code == 400
    assert (best(cup), prize_notices(ana)) == ({"Juniors": [], "=School": [], "Nobody's": []}, [])
    cup.act("reveal", everything=True)
    assert best(cup) == {"Juniors": ["bot 3"], "=School": ["his"], "Nobody's": []}
    rows = [(row["rank"], row["place"], row["best_in"]) for row in cup.get("standings/")]
    assert rows == [(1, None, []), (2, 1, []), (3, 2, ["Juniors"]), (4, 3, ["=School"])]
    assert list(cup.row.entries.order_by("bot").values_list("rank", flat=True)) == [None, 1, 2, 3]
    assert prize_notices(ana) == ["bot 3 is the best in the category Juniors."]
    for route in ("", "stage/"):
        podium = (
            client.get(f"/tournaments/{cup.id}/{route}").text.partition("Podium")[2].partition("</dl>")[0]
        )
        assert ("bot 1" in podium, "Juniors" in podium, "Nobody" in podium) == (False, True, False)
    sheet = client.get(f"/api/v1/tournaments/{cup.id}/standings/csv/").content.decode("utf-8-sig")
    cells = [(row["place"], row["guest"], row["best_in"]) for row in csv.DictReader(io.StringIO(sheet))]
    assert cells == [("", "yes", ""), ("1", "no", ""), ("2", "no", "Juniors"), ("3", "no", "'=School")]
    archive = zipfile.ZipFile(io.BytesIO(client.get(f"/api/v1/tournaments/{cup.id}/archive/").getvalue()))
    assert json.loads(archive.read(MANIFEST))["prizes"][0] == {"category": "Juniors", "entrants": [3]}

    assert change(cup, guest, guest=False).status_code == 400
    change(cup, second, categories=[])  # she turns out to be too old
    advance_tournaments()
    assert (best(cup)["Juniors"], prize_notices(ana), len(prize_notices(boris))) == (["his"], [], 2)


def test_a_guest_that_withdraws_and_enters_again_is_still_a_guest(teacher, ana, bots):
    [bot], cup = bots(1), Cup(teacher, starts_at=later(days=1), given_categories=["School"])
    cup.act("entries", ana, bot=bot.pk)
    for marks in ({"guest": True, "categories": ["School"]}, {"guest": False, "categories": []}):
        change(cup, bot, **marks)
        cup.act(f"entries/{bot.pk}/withdraw", ana)
        cup.act("entries", ana, bot=bot.pk)
        assert cup.get(f"entries/{bot.pk}/").items() >= marks.items()


def test_seeds_that_are_set_by_hand_hold_and_the_others_fill_the_gaps(teacher, bots):
    one, two, three, four, five = field = bots(5)
    cup = Cup(teacher, field, starts_at=later(days=1), format="single_elimination")
    path, browser = f"/tournaments/{cup.id}/seeding/", teacher.browser
    stale = browser.get(path)
    cup.act("seeding", bots=[one.pk, two.pk])
    cup.act("seeding", bots=[five.pk])
    assert "both have seed 1" in press(browser, browser.get(path), "Save", **{f"hand_seed-{two.pk}": 1}).text
    press(browser, stale, "Save", **{f"hand_seed-{one.pk}": 3, f"hand_seed-{two.pk}": 99})
    assert [cup.post("seeding", bots=each).status_code for each in ([one.pk, one.pk], [0])] == [400, 400]
    cup.act("start")
    assert [row["bot"] for row in cup.get("entries/")] == [each.pk for each in (five, three, one, four, two)]
    assert "Changed the seeding by hand." in cup.log
    late = press(browser, stale, "Save", **{f"hand_seed-{four.pk}": 2})
    assert "has moved on" in browser.get(late.url).text
    assert cup.post("seeding", bots=[four.pk]).status_code == 400


def test_a_series_keeps_its_categories_and_its_guests_and_bad_names_are_refused(teacher, bots):
    field = bots(2)
    for names in (["A", "a"], [" "], ["x" * 41], list("abcdefghijk")):
        assert ask(teacher, categories=names).status_code == 400
    cup = Cup(teacher, field, starts_at=later(days=1), repeat="weekly")
    form = f"/tournaments/{cup.id}/edit/"
    stale = teacher.browser.get(form)
    press(teacher.browser, teacher.browser.get(form), "Save", categories=" Juniors \r\n\r\nGirls")
    assert press(teacher.browser, stale, "Save", name="Gala").status_code == 302
    change(cup, field[0], guest=True)
    change(cup, field[1], categories=["Girls"])
    cup.act("start")
    following = Tournament.objects.get(date_number=2)
    assert (following.name, following.categories) == ("Gala", ["Juniors", "Girls"])
    assert list(following.entries.values_list("is_guest", "categories")) == [(True, []), (False, ["Girls"])]


def test_a_change_of_guests_and_categories_reaches_the_later_dates_that_have_the_bot(teacher, bots):
    guest, junior = bots(2)
    cup = Cup(
        teacher, [guest, junior], starts_at=later(days=1), repeat="weekly", categories=["Juniors", "Girls"]
    )
    cup.act("start")
    following = Tournament.objects.get(date_number=2)
    teacher.send("post", f"series/{following.series_id}/skip/", date=3)
    teacher.send("patch", f"tournaments/{following.pk}/entries/{junior.pk}/", categories=["Girls"])

    def marks(number):
        entries = Tournament.objects.get(date_number=number).entries.order_by("bot")
        return list(entries.values_list("is_guest", "categories"))

    change(cup, guest, guest=True)
    change(cup, junior, categories=["Juniors"])
    assert marks(1) == [(True, []), (False, ["Juniors"])]
    assert marks(2) == marks(3) == [(True, []), (False, ["Girls", "Juniors"])]
    teacher.send("post", f"tournaments/{following.pk}/entries/{guest.pk}/withdraw/")
    change(cup, guest, guest=False)
    change(cup, junior, categories=[])
    teacher.send("post", f"tournaments/{following.pk}/entries/", bot=guest.pk)
    assert marks(2) == marks(3) == [(False, []), (False, ["Girls"])]
    teacher.send("post", f"tournaments/{following.pk}/start/")
    change(cup, guest, guest=True)
    assert marks(2)[0] == marks(3)[0] == (False, [])


def categories_on(number, person, bot):
    date = Tournament.objects.get(date_number=number)
    return person.send("get", f"tournaments/{date.pk}/entries/{bot.pk}/").json()["categories"]


def reserve_juniors(number, organiser):
    """From then on only the organisers give that category, on that date. Returns the date's route."""
    route = f"tournaments/{Tournament.objects.get(date_number=number).pk}/"
    edited = organiser.send("patch", route, categories=[], given_categories=["Juniors"], this_date_only=True)
    assert edited.status_code == 200, edited.text
    return route


@pytest.mark.parametrize("order", ["choose reserve enter", "choose enter reserve", "enter reserve choose"])
def test_an_entrants_own_choice_does_not_count_on_a_date_where_only_organisers_give_it(
    teacher, ana, bots, order
):
    own, given = bots(2)
    cup = Cup(teacher, starts_at=later(days=1), repeat="weekly", categories=["Juniors"])
    for number in (2, 3):
        for act in ("skip", "restore"):  # which gives the date its tournament
            teacher.send("post", f"series/{cup.row.series_id}/{act}/", date=number)

    def enter(number):
        for bot in (own, given):
            date = Tournament.objects.get(date_number=number)
            teacher.send("post", f"tournaments/{date.pk}/entries/", bot=bot.pk)

    def choose():
        change(cup, own, ana, categories=["Juniors"])
        change(cup, given, categories=["Juniors"])

    enter(1)
    steps = {"choose": choose, "enter": lambda: enter(2), "reserve": lambda: reserve_juniors(2, teacher)}
    for name in order.split():
        steps[name]()
    enter(3)
    assert [categories_on(number, teacher, own) for number in (1, 2, 3)] == [["Juniors"], [], ["Juniors"]]
    assert categories_on(2, teacher, given) == ["Juniors"]


def test_where_only_organisers_give_a_category_its_entrant_neither_wins_it_nor_loses_it_by_choice(
    teacher, ana, bots
):
    own, given = field = bots(2)
    cup = Cup(teacher, field, starts_at=later(days=1), repeat="weekly", categories=["Juniors"])
    for bot in field:
        change(cup, bot, ana, categories=["Juniors"])
    for act in ("skip", "restore"):
        teacher.send("post", f"series/{cup.row.series_id}/{act}/", date=2)
    second = reserve_juniors(2, teacher)
    ana.send("post", f"{second}entries/{own.pk}/withdraw/")
    teacher.send("post", f"{second}entries/", bot=own.pk)
    assert ana.send("patch", f"{second}entries/{own.pk}/", categories=["Juniors"]).status_code == 400
    teacher.send("patch", f"{second}entries/{given.pk}/", categories=["Juniors"])
    for wanted in ([], ["Juniors"]):
        change(cup, given, ana, categories=wanted)
        assert categories_on(2, teacher, given) == ["Juniors"]
    cup.id = Tournament.objects.get(date_number=2).pk
    cup.act("start")
    cup.play_on()
    assert best(cup) == {"Juniors": ["bot 2"]}
