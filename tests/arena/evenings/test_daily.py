import re
from datetime import timedelta

from django.test import Client

from arena.evenings.daily import end_of, today
from arena.evenings.models import Attendee, Evening
from arena.ladder.models import Rating
from arena.play.models import HumanGame
from tests.arena.helpers.browsing import on_one_line, press
from tests.arena.helpers.results import made_up_version
from tests.arena.play.tables import play_on

DAILY = "/leagues/basic/daily/"


def sit(browser):
    return HumanGame.objects.get(key=browser.post(f"{DAILY}play/").url.split("/")[2])


def figures(browser):
    return re.findall("<dd>(.*?)</dd>", on_one_line(browser.get(DAILY).text))


def test_a_visitor_plays_from_the_front_page_and_is_ranked_only_with_an_account(ana, boris):
    visitor = Client()
    url = press(visitor, visitor.get("/"), "Play today's deal").url
    table = sit(visitor)
    assert (table.get_absolute_url(), table.seed) == (url, sit(ana.browser).seed)
    scores = play_on(table.pk, weak_seat=1).game().scores
    play_on(sit(ana.browser).pk, weak_seat=0)
    assert visitor.post(f"{DAILY}play/").url == DAILY
    assert figures(visitor) == [f"+{scores[0] - scores[1]}", "1 of 2", "1"]
    assert figures(ana.browser)[1] == "1 of 1"
    line = visitor.get(DAILY).context["line"]
    assert line.endswith(f"+{scores[0] - scores[1]} against careful, place 1 of 2. http://testserver{DAILY}")
    assert figures(boris.browser) == []
    visitor.force_login(boris.user)
    assert (figures(ana.browser)[1], figures(boris.browser)[1]) == ("2 of 2", "1 of 2")


def test_signing_in_gives_no_second_try(ana):
    visitor, first = Client(), play_on(sit(ana.browser).pk, weak_seat=0)
    play_on(sit(visitor).pk, weak_seat=1)
    before = figures(ana.browser)
    visitor.force_login(ana.user)
    assert (figures(visitor), HumanGame.objects.get()) == (before, first)


def test_a_visitor_who_signs_in_keeps_their_streak_and_leaves_closed_days_as_they_were(ana, boris, wait):
    visitor = Client()
    wait((end_of(today()) + timedelta(hours=12)).isoformat(), down=True)
    play_on(sit(visitor).pk)
    wait(days=1, down=True)
    play_on(sit(visitor).pk)
    visitor.force_login(ana.user)
    assert figures(visitor)[2] == "2"
    yesterday = Evening.objects.last().get_absolute_url()
    assert [len(each.get(yesterday).context["rows"]) for each in (visitor, boris.browser)] == [1, 0]


def test_each_day_has_new_cards_and_a_missed_one_ends_the_streak(ana, wait):
    def play_and_sleep(days):
        play_on(sit(ana.browser).pk)
        streak = figures(ana.browser)[2]
        wait(days=days, down=True)
        return streak

    wait((end_of(today()) + timedelta(hours=23, minutes=55)).isoformat(), down=True)
    late = sit(ana.browser)
    wait(minutes=10, down=True)
    assert ana.api.get(f"/api/v1/tables/{late.pk}/").json()["request"]
    play_on(late.pk)
    assert ana.api.get(f"/api/v1/tables/{late.pk}/record/").status_code == 404
    assert [play_and_sleep(days) for days in (1, 2, 1)] == ["2", "3", "1"]
    assert len({each.seed for each in Evening.objects.all()}) == 4
    assert ana.api.get(f"/api/v1/tables/{late.pk}/record/").status_code == 200


def test_a_private_league_has_none_and_a_hidden_leaderboard_gives_no_bot_away(teacher, ana):
    private, hidden = teacher.new_league(is_public=False), teacher.new_league(leaderboard_hidden=True)
    assert teacher.browser.get(f"/leagues/{private.slug}/daily/").status_code == 404
    teacher.browser.post(f"/leagues/{private.slug}/daily/play/")
    version = made_up_version(hidden, ana.user, "best")
    Rating.objects.create(version=version, league=hidden, rank=1, elo=1900, low=1800, high=2000, games=9)
    ana.browser.post(f"/leagues/{hidden.slug}/daily/play/")
    assert Evening.objects.get().league == hidden
    assert [each.name for each in Attendee.objects.all()] == ["expert", "careful", "greedy", "random", "ana"]
