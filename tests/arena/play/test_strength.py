import io
import json
import zipfile
from datetime import timedelta
from random import Random

from django.utils import timezone

from arena.ladder.models import Rating
from arena.leagues.models import League
from arena.play.clearing import clear_old_games
from arena.play.models import HumanGame, UnaidedResult
from arena.play.strength import Games, estimate
from arena.privacy.deletion import delete_account
from tests.arena.helpers.browsing import on_one_line
from tests.arena.play.tables import made_up_table, play_on


def test_the_interval_holds_the_true_strength_and_narrows_with_games():
    luck, held, widths = Random(1), 0, {10: [], 80: []}
    for trial in range(100):
        true, count, played = luck.gauss(1550, 200), (10, 80)[trial % 2], []
        for elo, steepness in ((1500, 1), (1700, 0.56)):
            chance = 1 / (1 + 10 ** (steepness * (elo - true) / 400))
            played.append(Games(elo, 0, steepness, count, sum(luck.random() < chance for _ in range(count))))
        found = estimate(played)
        held += found.low <= true <= found.high
        widths[count].append(found.high - found.low)
    assert 90 <= held <= 99
    assert max(widths[80]) < min(widths[10])


def test_only_unaided_games_for_two_count_and_walking_away_is_a_loss(ana, house, league):
    greedy = house["greedy"].active_version

    def table(*others):
        return made_up_table(league, [ana.user, greedy, *others])

    play_on(table().pk, weak_seat=1)
    aided, given_up, abandoned = table(), table(), table()
    ana.browser.get(f"{aided.get_absolute_url()}state/?counter")
    play_on(aided.pk, weak_seat=1)
    play_on(table(greedy).pk, weak_seat=1)
    ana.browser.post(f"{given_up.get_absolute_url()}leave/")
    abandoned.row.update(moved_at=timezone.now() - timedelta(days=31))
    clear_old_games()
    assert list(UnaidedResult.objects.order_by("pk").values_list("wins", flat=True)) == [1, 0, 0]


def test_turning_to_hints_when_behind_does_not_take_a_loss_out(ana, house, league):
    for weak_seat in (0, 1):
        table = made_up_table(league, [ana.user, house["greedy"].active_version])
        play_on(table.pk, 45, weak_seat=weak_seat)
        url = table.get_absolute_url()
        assert "counts as lost" in ana.browser.post(f"{url}leave/", {"ask_first": "yes"}).text
        for _ in range(2):
            ana.browser.get(f"{url}state/?hints")
        play_on(table.pk, weak_seat=weak_seat)
        ana.send("post", f"tables/{table.pk}/leave/")
        assert table.row.exists()
    assert list(UnaidedResult.objects.values_list("wins", flat=True)) == [0]


def test_a_game_against_a_stand_in_from_another_league_does_not_count(ana, house):
    play_on(made_up_table(League.objects.get(slug="classic"), [ana.user, house["careful"].active_version]).pk)
    assert not UnaidedResult.objects.exists()


def test_a_players_pages_lead_to_playing_and_show_a_strength_that_moves_no_rating(ana, boris, house, league):
    for rank, (name, elo) in enumerate((("careful", 1800), ("greedy", 1500), ("random", 1000)), 1):
        figures = {"elo": elo, "low": elo - 20, "high": elo + 20, "games": 500, "rank": rank}
        Rating.objects.create(version=house[name].active_version, league=league, **figures)
    before = list(Rating.objects.values()), league.revision.number
    assert "Welcome back" not in ana.browser.get("/").text
    for weak_seat in (1, 1, 1, 0, 1, 0):
        play_on(made_up_table(league, [ana.user, house["greedy"].active_version]).pk, weak_seat=weak_seat)
    assert 'id="play"' in ana.browser.get("/").text
    page = on_one_line(boris.browser.get("/people/ana/").text)
    assert "</strong>, between greedy and careful." in page
    assert (page.count("A win"), page.count("A loss"), "replay" in page) == (4, 2, False)
    assert (list(Rating.objects.values()), League.objects.get(pk=league.pk).revision.number) == before
    League.objects.update(leaderboard_hidden=True)
    assert "Plays like" not in boris.browser.get("/people/ana/").text

    unfinished = made_up_table(league, [house["greedy"].active_version, ana.user])
    archive = zipfile.ZipFile(io.BytesIO(ana.browser.post("/accounts/export/").getvalue()))
    games = json.loads(archive.read("tables/play.humangame.user.json"))
    assert [(each["seat"], bool(each["shown_seed"])) for each in games] == [(1, False)] + [(0, True)] * 6
    assert len(json.loads(archive.read("tables/play.unaidedresult.user.json"))) == 6
    assert unfinished.seed not in json.dumps(games)
    delete_account(ana.user)
    assert (HumanGame.objects.count(), UnaidedResult.objects.count()) == (0, 0)
