import pytest
from allauth.account.models import EmailAddress
from django.test import Client

from arena.accounts import outbox
from arena.bots.models import StoredProgram
from arena.bots.services import set_disqualified
from arena.jobs import life_cycle
from arena.jobs.models import Host
from arena.ladder.scheduling import top_up
from arena.leagues import mail
from arena.leagues.models import Notice
from arena.matches.models import HeadToHead, Match
from arena.tournaments.running import advancing
from arena.translation.models import ReadersLanguage
from arena.translation.phrases import say
from bots_sandbox import SandboxError
from tests.arena.helpers.results import claimed, finish, made_up_version
from tests.arena.helpers.steps import advance_tournaments, report_blockages
from tests.arena.tournaments.cups import Cup
from tests.mail_server import mail_server


def watch_and_mail():
    report_blockages()
    mail.send_notices()


def fail_three_times(match, wait):
    def broken(_):
        raise SandboxError("no room")

    for _ in range(3):
        life_cycle.run(claimed(match), broken)
        wait(minutes=1)


def warnings(person):
    watch_and_mail()
    return Notice.objects.filter(user=person.user).count()


def test_a_pause_lets_running_matches_finish_and_starts_no_other(teacher, bots):
    cup = Cup(teacher, bots(4))
    running = claimed(cup.queued[0])
    cup.act("pause")
    finish(running, 6)
    advance_tournaments()
    assert (cup.status, cup.matches.count(), cup.table[0][2]) == ("paused", 1, 1)
    assert "is paused" in cup.post("pause").text
    cup.act("resume")
    cup.play_on()
    assert (cup.status, cup.matches.count()) == ("finished", 6)
    assert [(each["text"], each["by"]) for each in cup.get("log/")[1:3]] == [
        ("Resumed.", "teacher"),
        ("Paused.", "teacher"),
    ]


def test_cancelling_clears_the_queue_and_gives_no_trophy(teacher, bots):
    cup = Cup(teacher, bots(4))
    cup.play_on(2)
    cup.act("cancel")
    assert (cup.status, cup.matches.count(), Match.objects.count()) == ("cancelled", 2, 2)
    assert not cup.row.entries.exclude(rank=None).exists()
    assert cup.post("resume").status_code == 400


def test_a_withdrawn_bot_keeps_its_results_and_forfeits_the_rest(teacher, ana, bots):
    cup = Cup(teacher, bots(4))
    cup.play_on(1)
    assert cup.post(f"entries/{cup.bots[0].pk}/withdraw", ana).status_code == 403
    cup.act(f"entries/{cup.bots[0].pk}/withdraw")
    cup.play_on()
    assert cup.table == [(1, "bot 2", 3), (2, "bot 3", 2), (3, "bot 1", 1), (4, "bot 4", 0)]
    assert cup.matches.count() == Match.objects.count() == 4
    assert "bot 1 has been withdrawn." in cup.log


def test_a_withdrawal_in_a_knockout_sends_the_opponent_on(teacher, bots):
    cup = Cup(teacher, bots(4), format="single_elimination")
    running = claimed(cup.queued[0])
    cup.act(f"entries/{cup.bots[0].pk}/withdraw")
    finish(running, 8)
    cup.play_on()
    assert [name for _, name, _ in cup.table[:2]] == ["bot 2", "bot 4"]
    assert "by forfeit" in cup.page("bracket/")


def test_a_disqualification_after_the_end_moves_the_trophies(teacher, bots):
    cup = Cup(teacher, bots(3))
    cup.play_on()
    assert "Trophies" in teacher.browser.get(cup.bots[0].get_absolute_url()).text
    cup.act(f"entries/{cup.bots[0].pk}/disqualify")
    assert cup.table == [(1, "bot 2", 2), (2, "bot 3", 1), (3, "bot 1", 0)]
    assert [entry.rank for entry in cup.row.entries.all()] == [None, 1, 2]
    assert "Trophies" not in teacher.browser.get(cup.bots[0].get_absolute_url()).text


def test_a_bot_that_the_league_disqualifies_is_out_and_misses_the_playoff(teacher, bots):
    cup = Cup(teacher, bots(3), playoff=2)
    cup.play_on(2)
    set_disqualified(cup.bots[0], True)
    advance_tournaments()
    cup.play_on()
    assert (cup.status, cup.row.knockout_order, cup.table[-1][1]) == ("finished", [2, 3], "bot 1")


def test_a_match_that_fails_three_times_blocks_only_what_needs_it_until_it_is_rerun(teacher, bots, wait):
    cup = Cup(teacher, bots(8), format="single_elimination")
    stuck = cup.queued[0]
    assert "Only a match that the machine failed" in cup.post("rerun", match=stuck.pk).text
    assert warnings(teacher) == 0
    fail_three_times(stuck, wait)
    cup.play_on()
    assert cup.matches.filter(status="finished").count() == 4
    assert [warnings(teacher), warnings(teacher)] == [1, 1]
    assert "failed to play 1 match" in Client().get(cup.row.get_absolute_url()).text
    assert "no room" in cup.page()
    cup.act("rerun", match=stuck.pk)
    cup.play_on()
    assert (cup.status, cup.get("")["blocked_by"], cup.matches[0].seed) == ("finished", [], stuck.seed)


def test_only_a_match_that_the_machine_cannot_play_can_be_awarded(teacher, bots, wait):
    cup = Cup(teacher, bots(3), format="single_elimination")
    [stuck] = cup.queued
    assert "can't play can be awarded" in cup.post("award", match=stuck.pk, bot=cup.bots[2].pk).text
    fail_three_times(stuck, wait)
    assert "needs a winner" in cup.post("award", match=stuck.pk, bot=None).text
    assert "not in this match" in cup.post("award", match=stuck.pk, bot=cup.bots[0].pk).text
    cup.act("award", match=stuck.pk, bot=cup.bots[2].pk)
    cup.play_on()
    assert [name for _, name, _ in cup.table] == ["bot 1", "bot 3", "bot 2"]
    assert "Awarded the match bot 2 – bot 3 to bot 3." in cup.log


def test_after_ten_minutes_without_a_worker_the_organisers_are_told(teacher, bots, wait):
    cup = Cup(teacher, bots(2))
    wait(minutes=9, down=True)
    assert warnings(teacher) == 0
    wait(minutes=2, down=True)
    assert (warnings(teacher), "No worker has answered" in cup.page()) == (1, True)


@pytest.mark.slow
def test_a_language_that_no_worker_has_blocks_only_its_own_matches(teacher, bots, wait):
    field = bots(9)
    StoredProgram.objects.filter(pk=field[0].active_version.source_id).update(language="java")
    Host.objects.update(languages={"java": "not installed"})
    cup = Cup(teacher, field)
    while playable := cup.matches.filter(status="queued").exclude(participants__bot=field[0]).first():
        cup.play(playable)
    wait(minutes=11)
    assert (len(cup.queued), cup.matches.count(), warnings(teacher)) == (8, 36, 1)
    assert "has had the language" in cup.get("")["blocked_by"][0]
    for match in cup.queued:
        cup.act("award", match=match.pk, bot=None)
    assert cup.status == "finished"


def test_one_broken_tournament_does_not_stop_the_others(teacher, bots, monkeypatch, caplog):
    field = bots(2)
    broken, sound = Cup(teacher, field), Cup(teacher, field)
    real = advancing.finish
    monkeypatch.setattr(advancing, "finish", lambda each: 1 / 0 if each.pk == broken.id else real(each))
    broken.play_on()
    sound.play_on()
    assert (broken.status, sound.status, "ZeroDivisionError" in caplog.text) == ("running", "finished", True)


def test_a_ladder_match_that_has_waited_a_minute_is_played_beside_a_tournaments(teacher, bots, wait, worker):
    Cup(teacher, bots(4))
    top_up()
    Match.objects.filter(kind="ladder").update(priority=Match.Priority.BACKGROUND)
    assert [kind.task for kind, _ in worker.inbox()] == ["arena.play_tournament_match"] * 2
    wait(seconds=61)
    assert [kind.task for kind, _ in worker.inbox()][2:] == ["arena.play_ladder_match"]


def test_hidden_results_come_out_round_by_round(teacher, ana, bots):
    cup = Cup(teacher, bots(4), format="single_elimination", hidden=True, rated=True)
    assert "not over yet" in cup.post("reveal").text
    cup.play_on()

    def public():
        rounds = cup.get("rounds/", ana)
        assert rounds == cup.get("rounds/")
        matches = ana.api.get("/api/v1/matches/").json()["results"]
        assert ana.browser.get("/leagues/basic/matches/").text.count('id="match-') == len(matches)
        advance_tournaments()
        return (
            [[pairing["decided_by"] for pairing in each["pairings"]] for each in rounds],
            sum(points for _, _, points in cup.table),
            len(matches),
            HeadToHead.objects.count(),
            cup.row.entries.exclude(rank=None).count(),
            "podium" in cup.page(person=ana),
        )

    assert public() == ([[None, None]], 0, 0, 0, 0, False)
    assert cup.page("bracket/", ana).count(">bot 1<") == 1
    assert ana.api.get(f"/api/v1/tournaments/{cup.id}/archive/").status_code == 404
    assert cup.get("standings/?peek=true")[0]["points"] == 2
    cup.act("reveal")
    assert public() == ([["games", "games"], [None]], 2, 2, 2, 0, False)
    assert not any("It is over" in say(notice.text) for notice in Notice.objects.all())
    cup.act("reveal")
    assert public() == ([["games", "games"], ["games"]], 3, 3, 3, 4, True)
    assert [(pair.games, pair.first_wins) for pair in HeadToHead.objects.all()] == [(8, 6)] * 3


def test_a_hidden_groups_qualifiers_stay_secret(teacher, bots):
    cup = Cup(teacher, bots(4), playoff=2, hidden=True)
    cup.play_on()
    for revealed in range(3):
        assert sum(points for _, _, points in cup.table) == 2 * revealed
        assert "bot 1" not in cup.page("bracket/")
        cup.act("reveal")
    assert "bot 1" in cup.page("bracket/")


def test_a_match_that_ends_after_everything_was_revealed_counts_at_once(teacher, bots):
    cup = Cup(teacher, bots(2), hidden=True, rated=True)
    running = claimed(cup.queued[0])
    cup.act("reveal", everything=True)
    finish(running, 6)
    assert HeadToHead.objects.get().games == 8


@pytest.fixture
def ana_with_mail(ana, settings):
    settings.SENDS_EMAIL, settings.SITE_URL = True, "https://arena.example"
    EmailAddress.objects.create(user=ana.user, email="ana@example.org", verified=True, primary=True)
    return ana


def test_entrants_get_the_start_and_the_result_by_mail_once(teacher, ana_with_mail, house, bots, mailoutbox):
    cup = Cup(teacher, [*bots(1), house["random"]], name="Kup\r\nBcc: x@example.org", zone="Asia/Tokyo")
    watch_and_mail()
    ReadersLanguage.objects.create(user=ana_with_mail.user, language="sr-latn")
    cup.play_on()
    watch_and_mail()
    watch_and_mail()
    start, result = mailoutbox
    assert (start.subject, start.recipients()) == (
        "Tablić Arena: Kup Bcc: x@example.org",
        ["ana@example.org"],
    )
    assert "bot 1 plays with version 1" in start.body
    assert "(Asia/Tokyo)" in start.body
    assert "Turnir je završen" in result.body
    assert f"https://arena.example/tournaments/{cup.id}/" in result.body


def test_mail_that_could_not_be_sent_is_tried_again(
    teacher, ana_with_mail, house, bots, mailoutbox, monkeypatch, wait
):
    def refuse(*_):
        raise ConnectionRefusedError

    Cup(teacher, [*bots(1), house["random"]])
    with monkeypatch.context() as patch:
        patch.setattr(outbox.EmailMessage, "send", refuse)
        watch_and_mail()
    watch_and_mail()
    assert mailoutbox == []
    wait(minutes=5)
    watch_and_mail()
    assert len(mailoutbox) == 1


@pytest.mark.parametrize("command", ["RCPT", "DATA"])
@pytest.mark.parametrize(("reply", "tries"), [("550 No such mailbox", 1), ("450 Mailbox busy", 2)])
def test_a_refused_mail_holds_up_no_other_and_is_tried_again_only_if_the_refusal_may_pass(
    teacher, ana_with_mail, boris, league, bots, settings, wait, command, reply, tries
):
    EmailAddress.objects.create(user=boris.user, email="boris@example.org", verified=True, primary=True)
    Cup(teacher, [*bots(1), made_up_version(league, boris.user, "other").bot])
    refused = []

    def refuse(stage, address):
        if (stage, address) == (command, "ana@example.org"):
            refused.append(address)
            return reply
        return None

    with mail_server(refuse) as (port, inbox):
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", port
        watch_and_mail()
        assert [each["To"] for each in inbox] == ["boris@example.org"]
        wait(minutes=6)
        watch_and_mail()
    assert (len(refused), len(inbox)) == (tries, 1)
