"""News for authors, from the real fit of simulated games."""

from collections import Counter
from itertools import combinations, pairwise
from random import Random

import pytest
from django.utils import timezone

from arena.bots.models import Bot
from arena.jobs.steps import Step
from arena.ladder import rating, selectors
from arena.ladder.news import telling
from arena.leagues.models import League, Notice
from arena.leagues.services import note_change
from arena.matches.models import HeadToHead
from arena.translation.phrases import say
from tests.arena.conftest import Person
from tests.arena.helpers.results import made_up_version
from tests.arena.tournaments.conftest import wait  # noqa: F401


class Simulation:
    def __init__(self, league, wait, leaders):  # noqa: F811
        self.league, self.wait, self.leaders = league, wait, leaders
        self.luck, self.strengths, self.pairs = Random(1), {}, {}

    def upload(self, person, strength):
        version = made_up_version(self.league, person.user, person.user.username)
        self.strengths[version.bot_id] = (version.pk, strength)
        return version.bot

    def play(self, games, **span):
        """Has each pair play, lets time pass, refits and tells the news."""
        for (first, own), (second, other) in combinations(sorted(self.strengths.values()), 2):
            blank = HeadToHead(league=self.league, first_id=first, second_id=second)
            pair, chance = (
                self.pairs.setdefault((first, second), blank),
                1 / (1 + 10 ** ((other - own) / 400)),
            )
            for _deal in range(games // 2):
                wins = sum(self.luck.random() < chance for _leg in range(2))
                pair.games, pair.deals = pair.games + 2, pair.deals + 1
                pair.first_wins, pair.squares = pair.first_wins + wins, pair.squares + wins**2
            pair.save()
        self.wait(down=True, **span or {"minutes": 10})
        note_change(self.league.pk)
        rating.refit(self.league)
        for _twice in range(2):
            Step.for_each(telling.ladders_with_news, telling.tell_news).run()


@pytest.fixture
def simulation(teacher, wait, monkeypatch):  # noqa: F811
    leaders = []
    monkeypatch.setattr(telling, "emit", lambda event: leaders.append(event.podium[0].name))
    return Simulation(teacher.new_league(house_bots=[]), wait, leaders)


def news(person):
    """Returns what they have been told since this was last asked."""
    unseen = Notice.objects.filter(user=person.user).order_by("pk")
    found = [(each.kind, say(each.text), each.path) for each in unseen]
    unseen.delete()
    return found


def kinds(person):
    return [kind for kind, _text, _path in news(person)]


def test_authors_hear_of_a_firm_rating_of_being_overtaken_and_of_leading(simulation, ana, boris):
    vera, league = Person("vera"), simulation.league
    hers, his, _ = (simulation.upload(*each) for each in ((ana, 200), (boris, 0), (vera, -150)))
    simulation.play(4)
    assert (news(ana), simulation.leaders) == ([], [])
    simulation.play(300)
    [(kind, text, _path)] = news(ana)
    assert (kind, "version 1 is firm" in text, "taken the lead" in text) == ("lead", True, True)
    assert (kinds(boris), kinds(vera), simulation.leaders) == (["rating"], ["rating"], ["ana"])

    League.objects.filter(pk=league.pk).update(leaderboard_hidden=True)
    simulation.upload(boris, 400)
    simulation.play(300)
    assert (Notice.objects.count(), simulation.leaders) == (0, ["ana"])
    League.objects.filter(pk=league.pk).update(leaderboard_hidden=False)
    simulation.play(2)
    [(kind, text, _path)] = news(boris)
    assert (kind, "better than version 1" in text, simulation.leaders) == ("lead", True, ["ana", "boris"])
    [(kind, text, path)] = news(ana)
    assert (kind, text.startswith("boris has overtaken it"), news(vera)) == ("overtaken", True, [])
    assert (path, ana.browser.get(path).status_code) == (f"/bots/{hers.pk}/versus/{his.pk}/", 200)

    ana.send("patch", "notices/choices/", shown={"rating": False})
    for person, strength in ((ana, 200), (vera, -150)):
        simulation.upload(person, strength)
    simulation.play(300, days=2)
    assert (news(ana), news(boris), "not clearly better or worse" in news(vera)[0][1]) == ([], [], True)
    simulation.upload(boris, 0)
    simulation.play(300)
    assert ("worse than version 2" in news(boris)[0][1], kinds(ana)) == (True, ["lead"])
    Bot.objects.filter(pk=hers.pk).update(retired=True)
    simulation.play(2)
    assert (kinds(boris), simulation.leaders[2:]) == (["lead"], ["ana", "boris"])


def test_where_no_strength_changes_nobody_gets_more_than_a_notice_a_week(simulation):
    people = [Person(f"author{number}") for number in range(8)]
    for person, strength in zip(people, (0, 0, 0, 0, -10, -20, -60, -150), strict=True):
        simulation.upload(person, strength)
    boards, began = [], timezone.now()
    for _ in range(4 * 7 * 2):
        simulation.play(10, hours=12)
        boards.append(list(selectors.leaderboard(simulation.league).values_list("version", flat=True)))
    assert sum(before != after for before, after in pairwise(boards)) > 15, "the ranks were not noisy"
    assert (timezone.now() - began).days == 28
    assert Counter(Notice.objects.values_list("user", flat=True)).keys() == {each.user.pk for each in people}
    assert not Notice.objects.filter(kind="overtaken").exists()
    for person in people:
        times = sorted(Notice.objects.filter(user=person.user).values_list("created_at", flat=True))
        assert all((after - before).days >= 7 for before, after in pairwise(times))
    assert 1 <= len(simulation.leaders) <= 4
