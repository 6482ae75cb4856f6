"""Which events become messages, when, and what those say."""

import json

import pytest
import standardwebhooks

from arena.jobs.steps import STEPS
from arena.ladder.models import Rating
from arena.ladder.selectors import top_of_the_leaderboard
from arena.leagues.events import Event, Placing
from arena.leagues.models import League
from arena.tournaments.models import Tournament
from arena.tournaments.running import events, ranking
from arena.translation.phrases import PLAIN_TEXT
from arena.webhooks.messages import _line, message_body
from arena.webhooks.models import Webhook
from tests.arena.evenings.evenings import Night
from tests.arena.grades.terms import set_milestone
from tests.arena.helpers.results import claimed, finish, made_up_version
from tests.arena.tournaments.cups import Cup, later, made_up_bots

OF_TOURNAMENTS = ["tournament.started", "tournament.round_finished", "tournament.finished"]


def told(receiver):
    return [
        (each.json["type"].rpartition(".")[2], each.json["data"].get("round")) for each in receiver.accepted
    ]


def podium(message, part="podium"):
    return [(each["rank"], each["name"]) for each in message.json["data"][part]]


def test_a_hidden_tournament_is_told_only_as_far_as_it_is_revealed(teacher, ana, league, hook, deliver):
    program, bots = hook(events=OF_TOURNAMENTS), made_up_bots(league, ana, 4)
    cup = Cup(teacher, bots, hidden=True, playoff=4, categories=["Juniors"])
    teacher.send("patch", f"tournaments/{cup.id}/entries/{bots[2].pk}/", categories=["Juniors"])
    cup.play_on()
    cup.act("reveal", match=cup.matches[0].pk)
    deliver()
    assert told(program) == [("started", None)]
    verified = standardwebhooks.Webhook(program.made["secret"]).verify(
        program.accepted[0].body, program.accepted[0].headers
    )
    assert verified["data"]["url"] == f"https://arena.example.test/tournaments/{cup.id}/"

    for number in (1, 1, 2, 3, 4):
        cup.act("reveal", round=number)
        deliver()
        assert told(program)[1:] == [("round_finished", each + 1) for each in range(number)]
    assert {each["score"] for each in program.accepted[1].json["data"]["podium"]} == {0, 1}
    assert podium(program.accepted[3]) == [(1, "bot 1"), (2, "bot 2"), (3, "bot 3")]
    assert program.accepted[4].json["data"]["details"] == [
        "bot 1 beats bot 4, 6–2.",
        "bot 2 beats bot 3, 6–2.",
    ]

    cup.act("reveal")
    deliver()
    assert (told(program)[5:], podium(program.accepted[5], "prizes")) == (
        [("finished", None)],
        [(1, "bot 3")],
    )
    assert podium(program.accepted[5])[:2] == [(1, "bot 1"), (2, "bot 2")]
    cup.act(f"entries/{bots[0].pk}/disqualify")
    deliver()
    [corrected] = program.accepted[6:]
    assert (corrected.json["data"]["corrected"], podium(corrected)[0]) == (True, (1, "bot 2"))


def test_a_round_is_told_with_its_own_standings_while_the_stored_ones_lag(
    teacher, ana, league, hook, deliver, monkeypatch
):
    program, cup = hook(events=OF_TOURNAMENTS), Cup(teacher, made_up_bots(league, ana, 3), hidden=True)
    cup.play_on()
    monkeypatch.setattr(Tournament, "is_slow_to_rank", True)
    monkeypatch.setattr(ranking, "_claim", lambda tournament: False)  # another process is ranking it
    cup.act("reveal", round=1)
    deliver()
    assert program.accepted[1].json["data"]["podium"][0]["score"] == 1


def test_a_paused_knockout_tells_no_round_whose_matches_are_yet_to_be_drawn(
    teacher, ana, league, hook, deliver
):
    program = hook(events=["tournament.round_finished"])
    cup = Cup(teacher, made_up_bots(league, ana, 5), format="single_elimination")
    first, semi_final = sorted(cup.queued, key=lambda match: match.round)
    first = claimed(first)
    cup.play(semi_final)
    cup.act("pause")
    finish(first, 6)
    deliver()
    cup.act("resume")
    deliver()
    assert told(program) == [("round_finished", 1)]


def test_a_paused_hidden_knockout_tells_what_is_revealed_and_reveals_no_half_of_a_round(
    teacher, ana, league, hook, deliver
):
    program = hook(events=["tournament.round_finished"])
    cup = Cup(teacher, made_up_bots(league, ana, 5), format="single_elimination", hidden=True)
    first, semi_final = sorted(cup.queued, key=lambda match: match.round)
    first = claimed(first)
    cup.play(semi_final)
    cup.act("pause")
    finish(first, 6)
    deliver()
    assert (cup.post("reveal", round=2).status_code, cup.queued) == (400, [])
    cup.act("reveal", everything=True)
    deliver()
    assert told(program) == [("round_finished", 1)]


def test_a_knockout_that_is_revealed_whole_during_a_pause_tells_its_round_at_once(
    teacher, ana, league, hook, deliver
):
    program = hook(events=["tournament.round_finished"])
    cup = Cup(teacher, made_up_bots(league, ana, 4), format="single_elimination", hidden=True)
    cup.play_on(2)
    cup.act("pause")
    cup.act("reveal", everything=True)
    deliver()
    assert (cup.row.hidden, told(program)) == (False, [("round_finished", 1)])


def test_a_result_from_before_webhooks_is_not_told_as_new(teacher, ana, league, hook, deliver):
    cup = Cup(teacher, made_up_bots(league, ana, 2))
    cup.play_on()
    program = hook(events=OF_TOURNAMENTS)
    Tournament.objects.update(announced_rounds=0, needs_publishing=True)
    deliver()
    assert program.requests == []


def test_a_long_open_tournament_tells_only_some_rounds(teacher, ana, league, hook, deliver, monkeypatch):
    monkeypatch.setattr(events, "MAX_ANNOUNCED_ROUNDS", 3)
    program, uninterested = hook(events=OF_TOURNAMENTS), hook()
    Cup(teacher, made_up_bots(league, ana, 5)).play_on()
    deliver()
    assert told(program) == [
        ("started", None),
        ("round_finished", 2),
        ("round_finished", 4),
        ("finished", None),
    ]
    assert uninterested.requests == []


def announce_deadlines():
    for step in STEPS:
        if step.run.__name__ == "announce_deadline":
            step.run()


@pytest.mark.parametrize("change", ["none", "cancelled", "moved", "passed", "deleted"])
def test_a_deadline_is_tried_again_only_while_it_stands(teacher, league, hook, deliver, change):
    program = hook("json", 500, events=["deadline.approaching"])
    if change in ("passed", "deleted"):
        route = f"leagues/basic/milestones/{set_milestone(teacher, league, due_at=later(hours=3)).pk}/"
    else:
        route = f"tournaments/{Cup(teacher, starts_at=later(hours=3)).id}/"
    announce_deadlines()
    deliver()
    if change == "cancelled":
        teacher.send("post", f"{route}cancel/")
    elif change == "moved":
        teacher.send("patch", route, starts_at=later(days=3))
    elif change == "deleted":
        teacher.send("delete", route)
    deliver(hours=4 if change == "passed" else 1)
    ended = program.row().deliveries.get()
    assert (len(program.requests), ended.state) == ((2, "delivered") if change == "none" else (1, "failed"))
    assert program.row().is_enabled


def test_a_restored_date_tells_its_deadline_to_those_who_missed_it(teacher, hook, deliver):
    answers = {"reached": [], "missed": [500], "stalled": [500]}
    programs = {name: hook("json", *each, events=["deadline.approaching"]) for name, each in answers.items()}
    series = Cup(teacher, starts_at=later(hours=3), repeat="weekly").row.series_id
    announce_deadlines()
    deliver()
    programs["stalled"].row().deliveries.update(due_at=later(hours=1))
    assert teacher.send("post", f"series/{series}/skip/", date=1).status_code == 200
    deliver(minutes=1)
    announce_deadlines()
    assert programs["missed"].row().deliveries.get().state == "failed"

    assert teacher.send("post", f"series/{series}/restore/", date=1).status_code == 200
    for _tick in range(2):
        announce_deadlines()
        deliver(hours=1)
    assert {name: len(each.accepted) for name, each in programs.items()} == dict.fromkeys(programs, 1)


def test_a_deadline_is_told_once_a_day_ahead_and_again_if_it_moves(teacher, hook, deliver):
    def tick(**span):
        deliver(**span)
        announce_deadlines()
        deliver()
        return len(program.accepted)

    program = hook(events=["deadline.approaching"])
    cup = Cup(teacher, starts_at=(at_first := later(hours=30)), zone="Asia/Tokyo")
    Cup(teacher, starts_at=later(hours=30)).act("cancel")
    assert [tick(), tick(hours=7), tick(hours=1)] == [0, 1, 1]
    teacher.send("patch", f"tournaments/{cup.id}/", starts_at=later(hours=3))
    assert tick() == 2
    assert "(Asia/Tokyo)" in program.accepted[1].json["data"]["text"]
    teacher.send("patch", f"tournaments/{cup.id}/", starts_at=at_first)
    assert (tick(), program.accepted[2].json["data"]) == (3, program.accepted[0].json["data"])
    milestone = set_milestone(teacher, League.objects.get(slug="basic"))
    assert [tick(), program.accepted[-1].json["data"]["milestone"]] == [4, milestone.pk]


def test_an_evening_is_told_with_its_podium_when_it_closes(teacher, ana, hook, deliver):
    program, night = hook(events=["evening.finished"]), Night(teacher)
    night.play(ana)
    deliver()
    assert program.requests == []
    night.act("close")
    deliver()
    assert [podium(each) for each in program.accepted] == [[(1, "ana")]]
    assert program.accepted[0].json["data"]["url"] == f"https://arena.example.test{night.page}"
    for _twice in range(2):
        night.act("strike", member="ana")
        deliver(seconds=1)
    assert [(podium(each), each.json["data"]["corrected"]) for each in program.accepted[1:]] == [([], True)]


def test_names_ping_nobody_and_are_no_markup(teacher, ana, league, hook, deliver):
    discord, slack = (
        hook(each, events=["tournament.finished", "announcement"]) for each in ("discord", "slack")
    )
    names = ("@everyone <@&1>", "<!channel> & *co*", "[a](https://b.test)")
    Cup(teacher, [made_up_version(league, ana.user, name).bot for name in names], name="<!here>").play_on()
    teacher.send(
        "post", "leagues/basic/announcements/", title="Prizes", text="**Books** & a <cup>\n\n- first"
    )
    deliver()
    deliver(seconds=1)
    result, news = discord.accepted
    assert (result.path.endswith("?wait=true"), result.json["allowed_mentions"]) == (True, {"parse": []})
    assert result.json["embeds"][0]["description"].splitlines()[2:] == [
        "🥇 @\u200beveryone \\<@\u200b&1\\> (ana) · 2",
        "🥈 \\<!channel\\> & \\*co\\* (ana) · 1",
        "🥉 \\[a\\](https\\://b.test) (ana) · 0",
    ]
    assert news.json["embeds"][0]["description"] == "Announcement: Prizes\nBooks & a \\<cup\\>\nfirst"
    result, _news = slack.accepted
    assert b"<!" not in result.body
    assert result.json["blocks"][1]["text"]["type"] == "plain_text"
    assert "🥈 &lt;!channel&gt; &amp; *co* (ana) · 1" in result.json["blocks"][1]["text"]["text"]


def test_the_longest_message_is_within_each_chats_limits(league):
    def length(text):
        return len(text.encode("utf-16-le")) // 2

    for sign in "<😀":
        crowd = [Placing(1, sign * 40, 1.5, "_" * 150, 1, category) for category in ("", sign * 40) * 100]
        about = {"title": sign * 200, "path": "/", "text": PLAIN_TEXT(text=sign * 600), "podium": crowd}
        event = Event(kind=events.FINISHED, league=league, **about)
        discord, slack = (
            json.loads(message_body(Webhook(format=each, language="sr", origin="https://a.test"), event))
            for each in ("discord", "slack")
        )
        [embed], (header, section, _context) = discord["embeds"], slack["blocks"]
        sizes = [length(embed["title"]), length(embed["description"]), length(embed["footer"]["text"])]
        assert (sizes[0] <= 256, sizes[1] <= 4096, sum(sizes) <= 6000) == (True, True, True)
        assert (length(header["text"]["text"]) <= 150, length(section["text"]["text"]) <= 3000) == (
            True,
            True,
        )
        assert header["text"]["text"].endswith(("&lt;…", "😀…"))


def test_a_provisional_rating_gets_no_medal(ana, league):
    for rank, is_provisional in enumerate((False, True), 1):
        figures = {"elo": 1600, "low": 1500, "high": 1700, "games": 9, "provisional": is_provisional}
        Rating.objects.create(
            version=made_up_version(league, ana.user, f"b{rank}"), league=league, rank=rank, **figures
        )
    assert [_line(each).split()[0] for each in top_of_the_leaderboard(league)] == ["🥇", "(2)"]
