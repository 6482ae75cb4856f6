"""A series' dates, one by one, and its seasons."""

from datetime import UTC, datetime

import icalendar
import pytest

from arena.leagues.models import Notice
from arena.series.models import Series
from arena.tournaments.models import Tournament
from arena.translation.phrases import moment, say
from tests.arena.helpers.browsing import press
from tests.arena.tournaments.cups import Cup

MAY = [f"05-{day:02} 18" for day in (1, 8, 15, 22, 29)]
USUAL = [*MAY, "06-05 18", "06-12 18", "06-19 18"]


@pytest.fixture
def first(teacher, bots):
    return Cup(teacher, bots(3), starts_at="2097-05-01T18:00", deadline="2097-05-01T12:00", repeat="weekly")


def send(person, method, rest="", **body):
    return person.send(method, f"series/{Series.objects.get().pk}/{rest}", **body)


def dates(person):
    listed = send(person, "get").json()["dates"]
    return ["skipped" if each["skipped"] else each["starts_at"][5:13].replace("T", " ") for each in listed]


def events(person):
    feed = icalendar.Calendar.from_ical(person.browser.get("/leagues/basic/tournaments.ics").content)
    return {
        str(each["uid"]): (f"{each.start:%m-%d %H}", str(each["status"]), each.sequence)
        for each in feed.events
    }


def play_next(wait, upset=False):
    """Starts the next date, and plays it."""
    cup = Cup.__new__(Cup)
    cup.id = Tournament.objects.filter(status="scheduled").earliest("starts_at").pk
    wait(cup.row.starts_at.isoformat())
    while cup.queued:
        cup.play(cup.queued[0], upset)
    return cup.row


def test_the_next_eight_dates_are_on_its_page_and_in_the_feed(first, ana):
    assert dates(ana) == sorted(start for start, *_ in events(ana).values()) == USUAL
    assert ana.browser.get(first.row.series.get_absolute_url()).text.count('datetime="2097-') == 8
    assert Tournament.objects.count() == 1


def test_one_date_moves_without_the_others(first, teacher, wait):
    before = events(teacher)
    teacher.send("patch", f"tournaments/{first.id}/", starts_at="2097-05-02T19:00")
    send(teacher, "post", "move/", date=3, starts_at="2097-05-16T09:00")
    assert dates(teacher) == ["05-02 19", USUAL[1], "05-16 09", *USUAL[3:]]
    after = events(teacher)
    assert after.keys() == before.keys()
    assert all(after[uid][2] > before[uid][2] for uid in after if after[uid][0] != before[uid][0])
    played = [play_next(wait) for _ in range(4)]
    assert [f"{each.starts_at:%d %H} {each.deadline:%H} {each.size}" for each in played] == [
        "02 19 12 3",
        "08 18 12 3",
        "16 09 03 3",
        "22 18 12 3",
    ]


def test_a_date_can_move_past_the_next_one(first, teacher, wait):
    send(teacher, "post", "move/", date=1, starts_at="2097-05-10T18:00")
    assert [play_next(wait).starts_at.day for _ in range(3)] == [8, 10, 15]


def test_all_later_dates_move_when_asked(first, teacher):
    form = teacher.browser.get(f"/tournaments/{first.id}/edit/")
    press(teacher.browser, form, "Save", starts_at="2097-05-02T19:00", later_dates_too="on")
    assert dates(teacher)[:3] == ["05-02 19", "05-09 19", "05-16 19"]


def test_a_skipped_dates_notice_says_when_the_next_is(first, teacher, ana, wait):
    for _twice in range(2):
        assert send(teacher, "post", "skip/", date=2).status_code == 200
    assert dates(ana) == [USUAL[0], "skipped", *USUAL[2:], "06-26 18"]
    assert ("05-08 18", "CANCELLED") in [each[:2] for each in events(ana).values()]
    told = {say(each.text) for each in Notice.objects.filter(user=ana.user)}
    assert ["The next date is" in each and "15" in each for each in told] == [True]
    assert [play_next(wait).starts_at.day for _ in range(2)] == [1, 15]
    assert send(teacher, "post", "skip/", date=99).status_code == 400


@pytest.mark.parametrize(("series", "sizes"), [(False, [2, 3, 3]), (True, [2, 2, 2])])
def test_withdrawing_is_for_one_date_unless_asked_for_all(first, teacher, ana, wait, series, sizes):
    send(teacher, "post", "move/", date=3, starts_at="2097-05-16T09:00")
    first.act(f"entries/{first.bots[0].pk}/withdraw", ana, series=series)
    assert [play_next(wait).size for _ in range(3)] == sizes


def test_a_series_can_be_ended_while_a_date_is_being_played(first, teacher, wait):
    wait(first.row.starts_at.isoformat())
    teacher.browser.force_login(teacher.user)  # the session has run out by then
    question = press(
        teacher.browser, teacher.browser.get(first.row.series.get_absolute_url()), "End the series"
    )
    press(teacher.browser, question, "End the series")
    first.play_on()
    wait(days=30)
    assert sorted(Tournament.objects.values_list("status", flat=True)) == ["cancelled", "finished"]
    assert dates(teacher) == []
    assert len(send(teacher, "get", "table/").json()["results"]) == 3


def test_the_season_table_gives_points_by_place(first, teacher, wait):
    def table(query=""):
        rows = send(teacher, "get", f"table/{query}").json()["results"]
        return [(row["rank"], row["name"], row["points"], row["won"]) for row in rows]

    assert "no result yet" in send(teacher, "post", "seasons/").text
    play_next(wait)
    play_next(wait, upset=True)
    assert table() == [(1, "bot 1", 16, 1), (1, "bot 3", 16, 1), (3, "bot 2", 16, 0)]
    send(teacher, "patch", points=[3, 2.5])
    assert table() == [(1, "bot 2", 5, 0), (2, "bot 1", 3, 1), (2, "bot 3", 3, 1)]
    send(teacher, "post", "seasons/")
    play_next(wait)
    assert table() == [(1, "bot 1", 3, 1), (2, "bot 2", 2.5, 0), (3, "bot 3", 0, 0)]
    assert table("?season=1")[0] == (1, "bot 2", 5, 0)


def test_a_hidden_result_is_not_in_the_season_table(first, teacher, wait):
    teacher.send("patch", f"tournaments/{first.id}/", hidden=True)
    play_next(wait)
    assert send(teacher, "get", "table/").json()["results"] == []


def test_a_closed_season_keeps_its_points_and_its_names(first, teacher, ana, wait):
    play_next(wait)
    send(teacher, "post", "seasons/")
    closed = send(teacher, "get", "table/?season=1").json()
    assert send(teacher, "patch", points=[1]).status_code == 200
    assert ana.send("patch", f"bots/{first.bots[0].pk}/", name="renamed").status_code == 200
    play_next(wait)
    assert send(teacher, "get", "table/?season=1").json() == closed
    assert [(row["name"], row["points"]) for row in send(teacher, "get", "table/").json()["results"]][:2] == [
        ("renamed", 1),
        ("bot 2", 0),
    ]
    assert "place down: 10 8 6" in ana.browser.get(f"/series/{first.row.series_id}/?season=1").text


def date(number):
    return Tournament.objects.get(date_number=number)


def change(person, number, part="", **fields):
    changed = person.send("patch", f"tournaments/{date(number).pk}/{part}", **fields)
    assert changed.status_code == 200, changed.text


def conditions(person, number):
    page = person.send("get", f"tournaments/{date(number).pk}/page/").json()
    return date(number).name, date(number).hidden, page["terms"], page["needs_approval"]


def unread(person):
    return [say(each.text) for each in Notice.objects.filter(user=person.user, read=False).order_by("pk")]


def test_every_coming_date_follows_the_series_whenever_it_got_its_tournament(first, teacher):
    send(teacher, "post", "move/", date=2, starts_at="2097-05-09T18:00")
    send(teacher, "post", "skip/", date=3)
    change(teacher, 1, name="Fridays", hidden=True)
    change(teacher, 1, "page/", terms="Be there.", needs_approval=True)
    send(teacher, "post", "move/", date=2, starts_at="2097-05-10T18:00")
    send(teacher, "post", "restore/", date=3)
    send(teacher, "post", "move/", date=4, starts_at="2097-05-23T18:00")
    assert {conditions(teacher, number) for number in range(1, 5)} == {("Fridays", True, "Be there.", True)}
    assert send(teacher, "get").json()["name"] == "Fridays"


def test_a_date_keeps_what_was_changed_for_it_alone_and_follows_in_the_rest(first, teacher, wait):
    send(teacher, "post", "move/", date=2, starts_at="2097-05-09T18:00")
    here = f"/tournaments/{date(2).pk}/"
    browser = teacher.browser
    press(browser, browser.get(f"{here}edit/"), "Save", name="Gala", hidden="on", this_date_only="on")
    press(browser, browser.get(f"{here}page/"), "Save", terms="Black tie.", this_date_only="on")
    for hidden in (True, False):
        change(teacher, 1, hidden=hidden)
    change(teacher, 1, "page/", terms="Be there.", needs_approval=True)
    press(browser, browser.get(f"{here}edit/"), "Save", deals="3")
    press(browser, browser.get(f"{here}page/"), "Save", text="Welcome")
    assert conditions(teacher, 2) == ("Gala", True, "Black tie.", True)
    play_next(wait)
    play_next(wait)
    assert (conditions(teacher, 3), date(3).deals) == (("Cup", False, "Be there.", True), 3)
    change(teacher, 3, name="Later")
    assert [date(number).name for number in (1, 2, 3)] == ["Cup", "Gala", "Later"]


def test_the_organisers_list_reaches_the_dates_that_have_a_tournament(first, teacher, house):
    send(teacher, "post", "move/", date=2, starts_at="2097-05-09T18:00")
    change(teacher, 1, bots=[first.bots[0].pk, house["greedy"].pk])
    first.act("entries", bot=house["random"].pk)
    assert sorted(each.name for each in date(2).entries.all()) == ["bot 1", "greedy", "random"]
    change(teacher, 1, entry="sign_up")
    assert (date(2).entry, date(2).entries.count()) == ("sign_up", 0)


def test_moving_the_later_dates_spares_the_earlier_and_those_moved_alone(first, teacher):
    send(teacher, "post", "move/", date=3, starts_at="2097-05-16T09:00")
    send(teacher, "post", "move/", date=5, starts_at="2097-05-31T09:00")
    for act in ("skip/", "restore/"):
        send(teacher, "post", act, date=4)
    change(teacher, 3, starts_at="2097-05-16T20:00", later_dates_too=True)
    assert dates(teacher)[:6] == [*USUAL[:2], "05-16 20", "05-23 20", "05-31 09", "06-06 20"]


def test_making_a_date_the_last_cancels_the_later_ones(first, teacher):
    send(teacher, "post", "move/", date=3, starts_at="2097-05-16T09:00")
    change(teacher, 1, repeat="never")
    assert (dates(teacher), date(3).status) == (USUAL[:1], "cancelled")


def test_notices_name_their_date_and_league_and_stay_true(first, teacher, ana, league):
    def about(day):
        return f"{moment(datetime(2097, 5, day, 18, tzinfo=UTC))}, in {league.name}. "

    def on(day):
        return moment(datetime(2097, 5, day, 18, tzinfo=UTC))

    skipped = f"{about(1)}Cancelled. An organiser called it off."
    send(teacher, "post", "skip/", date=1)
    assert unread(ana) == [f"{skipped} The next date is {on(8)}."]
    send(teacher, "post", "move/", date=2, starts_at="2097-05-09T18:00")
    assert unread(ana)[0] == f"{skipped} The next date is {on(9)}."
    assert unread(ana)[1].startswith(f"{about(8)}The start is now {on(9)}")
    send(teacher, "post", "move/", date=3, starts_at="2097-05-16T18:00")
    send(teacher, "post", "end/")
    assert unread(ana) == [skipped, *(f"{about(day)}Cancelled. Its series has ended." for day in (16, 9))]


def test_a_skipped_date_is_not_past_and_can_be_restored(first, teacher, ana, wait):
    send(teacher, "post", "skip/", date=1)
    listed = ana.browser.get("/leagues/basic/tournaments/").text
    assert ("skipped" in listed, "<h2>Past" in listed) == (True, False)
    assert "Restore it first" in send(teacher, "post", "move/", date=1, starts_at="2097-05-02T18:00").text
    press(teacher.browser, teacher.browser.get(first.row.series.get_absolute_url()), "Restore this date")
    assert dates(ana) == USUAL
    assert ("05-01 18", "CONFIRMED") in [each[:2] for each in events(ana).values()]
    assert [each.partition(". ")[2].endswith("It takes place after all.") for each in unread(ana)] == [True]
    send(teacher, "post", "skip/", date=2)
    assert [(each.starts_at.day, each.size) for each in (play_next(wait), play_next(wait))] == [
        (1, 3),
        (15, 3),
    ]
    assert send(teacher, "post", "restore/", date=2).status_code == 400


def test_an_extension_past_the_next_date_does_not_cost_the_series_that_date(first, teacher, ana, wait):
    change(teacher, 1, f"entries/{first.bots[0].pk}/", deadline="2097-05-09T12:00")
    wait("2097-05-08T18:00:01+00:00")
    assert [date(number).status for number in (1, 2)] == ["scheduled", "running"]


def test_a_skipped_dates_notice_follows_an_extension_that_delays_the_next(first, teacher, ana):
    send(teacher, "post", "skip/", date=1)
    change(teacher, 2, f"entries/{first.bots[0].pk}/", deadline="2097-05-09T12:00")
    assert unread(ana)[0].endswith(f"The next date is {moment(datetime(2097, 5, 9, 12, tzinfo=UTC))}.")


def test_making_a_later_date_the_last_keeps_those_before_it(first, teacher):
    send(teacher, "post", "move/", date=4, starts_at="2097-05-22T19:00")
    change(teacher, 4, repeat="never")
    assert dates(teacher) == [*USUAL[:3], "05-22 19"]


def test_a_series_that_repeats_again_gets_back_the_dates_that_its_end_cancelled(first, teacher, ana):
    send(teacher, "post", "move/", date=2, starts_at="2097-05-08T19:00")
    send(teacher, "post", "skip/", date=3)
    change(teacher, 1, repeat="never")
    send(teacher, "post", "move/", date=1, starts_at="2097-05-09T18:00")
    assert not [each for each in unread(ana) if "has ended. The next" in each]
    change(teacher, 1, repeat="weekly")
    assert dates(teacher)[:4] == ["05-08 19", "05-09 18", "skipped", USUAL[3]]
    assert not [each for each in unread(ana) if "has ended" in each]


def test_someone_with_an_extension_is_told_only_their_own_deadline(first, teacher, ana, boris):
    boris.send("post", "bots/join/", invitation=first.bots[0].team_invitation)
    for hour in (16, 17):
        change(teacher, 1, f"entries/{first.bots[0].pk}/", deadline=f"2097-05-01T{hour}:00")
    own = moment(datetime(2097, 5, 1, 17, tzinfo=UTC))
    assert [each.endswith(f"is now {own}.") for each in unread(boris)] == [True]
    change(teacher, 1, deadline="2097-05-01T13:00")
    assert [each.endswith(f"is now {own}.") for each in unread(boris) if "deadline" in each] == [True]


def test_a_bot_that_is_entered_again_is_no_longer_said_to_be_withdrawn(first, ana):
    first.act(f"entries/{first.bots[0].pk}/withdraw")
    first.act(f"entries/{first.bots[1].pk}/withdraw")
    first.act("entries", bot=first.bots[0].pk)
    assert [each.endswith("bot 2 has been withdrawn.") for each in unread(ana)] == [True]
