import json

import pytest

from tablic import BASIC, CLASSIC, Seating
from tablic.house import house_program
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.referee import Bot, Leg, Match, Rejected, Terms, check
from tablic.shuffle import bot_seed
from tests.bots import FIRST_OPTION, burn, program, scripted

TELLER = scripted("print(line.strip(), file=sys.stderr)", on="all")
LAYS_DOWN = scripted('answer = request["options"][-1]')
CHALLENGES = scripted('answer = {"challenge": True}', on="challenge")


def match(*sources, deals=1, **terms):
    bots = [Bot(f"bot{number}", program(source)) for number, source in enumerate(sources)]
    terms = {"target": 1, "seating": Seating(len(sources))} | terms
    return Match(bots, Terms(**terms), "seed", deals, sandboxed=True)


def play(*sources, **terms):
    plan = match(*sources, **terms)
    return plan.play_leg(next(plan.legs()))


def requests(report, seat):
    return [json.loads(line) for line in report.logs[seat].splitlines()]


def verified(plan):
    record = checked_record(json.loads(json.dumps(plan.record([report.game for report in plan.play()]))))
    Replay(record).verify()
    return record


def test_a_bot_is_told_the_terms_and_every_move_once():
    report = play(FIRST_OPTION, TELLER, rules=CLASSIC, target=26, move_ms=50)
    start, *plays, end = requests(report, 1)
    assert start == {
        "type": "start",
        "id": 1,
        "protocol": 1,
        "seat": 1,
        "players": 2,
        "teams": False,
        "rules": CLASSIC.to_json(),
        "target": 26,
        "limits": {"move_ms": 50, "bank_ms": 2000},
        "seed": bot_seed("seed", 0, 1),
        "parameters": {},
        "options": [{"ready": True}],
    }
    rounds = report.game["rounds"]
    moves = [move | {"round": number} for number, played in enumerate(rounds) for move in played["moves"]]
    assert len(rounds) > 1
    assert [move for request in (*plays, end) for move in request["recent"]] == moves
    assert (end["scores"], end["places"]) == (report.game["scores"], report.game["places"])
    assert (plays[0]["stock"], plays[0]["hand_sizes"], sorted(plays[0]["hand"])) == (
        36,
        [5, 6],
        sorted(rounds[0]["deck"][10:16]),
    )


def test_no_request_shows_a_card_that_is_still_hidden():
    report = play(TELLER, FIRST_OPTION)
    deck = report.game["rounds"][0]["deck"]
    first_play = report.logs[0].splitlines()[1]
    assert [card for card in deck if f'"{card}"' in first_play] == deck[:10]


def test_a_challenge_shows_the_asked_seat_its_own_hand_and_the_table_before_the_move():
    report = play(LAYS_DOWN, TELLER)
    asked = next(request for request in requests(report, 1) if request["type"] == "challenge")
    assert asked["options"] == [{"challenge": False}, {"challenge": True}]
    assert (asked["move"]["seat"], asked["move"]["take"]) == (0, [])
    assert asked["move"]["card"] not in asked["hand"] + asked["table"]


def test_a_challenged_bot_replays_and_the_record_says_so():
    record = verified(match(LAYS_DOWN, CHALLENGES))
    challenged = [move for move in record["games"][0]["rounds"][0]["moves"] if move["challenged"]]
    assert challenged
    assert all(move["take"] and move["challenged"] == {"by": 1, "take": []} for move in challenged)


@pytest.mark.parametrize("rules", [BASIC, CLASSIC], ids=repr)
def test_bots_that_only_lay_down_crowd_the_table_and_the_game_goes_on(rules):
    report = play(
        scripted('answer = request["options"][-1]; print(request["more_options"])'), LAYS_DOWN, rules=rules
    )
    assert report.fault is None
    assert "True" in report.logs[0]


@pytest.mark.parametrize(
    "code",
    [
        "print(request); print(line.strip()); print('{'); print([1]); print('{\"other\": 1}')",
        "sys.stdout.buffer.write(b'{\\xff\\xfe card\\n')",
        "print('{\"card\": ' + '[' * 5000)",
        "sys.stderr.write('x' * 2**20)",
        "print(json.dumps({'card': 'XX', 'id': request['id'] - 1}))",
        "answer['id'] = request['id']; print(json.dumps(answer))",
        "answer = {'card': answer['card'].lower().replace('t', '10'), 'take': answer['take'][::-1] or None}",
        "text = json.dumps(answer); print(text[:9], end=''); time.sleep(0.002)\n"
        "print(text[9:]); answer = None",
    ],
    ids=[
        "debug prints",
        "not utf-8",
        "deep json",
        "a flood",
        "an old id",
        "twice",
        "as people type",
        "in pieces",
    ],
)
@pytest.mark.slow
def test_untidy_bots_play_the_same_game(code):
    report = play(scripted(code), FIRST_OPTION)
    assert report.fault is None
    assert report.game["rounds"] == play(FIRST_OPTION, FIRST_OPTION).game["rounds"]
    assert len(report.logs[0]) < 66_000


@pytest.mark.parametrize(
    ("code", "kind", "words"),
    [
        ("answer = {'card': request['table'][0]}", "illegal", "is not in the hand"),
        (
            "answer = {'card': request['hand'][0], 'take': request['hand'][1:2]}",
            "illegal",
            "is not on the table",
        ),
        ("answer = {'card': 7}", "illegal", "7 is not a card"),
        ("answer = {'card': '\\ud800\\x00'}", "illegal", "is not a card"),
        ("answer['take'] = '5C'", "illegal", "must be a list"),
        ("raise KeyError('oops')", "crash", "exited with status 1"),
        ("sys.exit(0)", "crash", "exited with status 0"),
        ("while True: pass", "timeout", "computing time"),
        ("answer = {'move': 'AC'}", "timeout", 'such as {"card":'),
        ("print('half a li', end=''); answer = None", "timeout", "ignored: half a li"),
        ("hoard = bytearray(2**32)", "memory", "512 MiB"),
        ("answer['why'] = 'x' * 70_000", "output", "64 KiB"),
    ],
)
@pytest.mark.slow
def test_a_fault_loses_the_game_and_says_why(code, kind, words):
    report = play(FIRST_OPTION, scripted(code), bank_ms=500, idle_ms=200)
    assert report.game["fault"] == {"seat": 1, "kind": kind, "message": report.fault.message}
    assert words in report.fault.message
    assert report.fault.message.isprintable()
    assert json.loads(report.fault.request)["type"] == "play"
    assert (report.game["winner"], report.game["rounds"][0]["points"]) == (0, None)


def test_a_challenge_must_be_true_or_false():
    report = play(LAYS_DOWN, scripted('answer = {"challenge": "no"}', on="challenge"))
    assert (report.fault.seat, report.fault.kind) == (1, "illegal")


@pytest.mark.slow
def test_after_a_fault_the_other_sides_share_first_place_and_the_next_game_starts_afresh():
    crashes_in_seat_one = scripted("if request['seat'] == 1: sys.exit(3)", on="start")
    games = verified(match(crashes_in_seat_one, FIRST_OPTION, FIRST_OPTION))["games"]
    assert [bool(game["fault"]) for game in games] == [game["seats"][1] == 0 for game in games]
    assert {(tuple(game["places"]), game["winner"]) for game in games if game["fault"]} == {((1, 3, 1), None)}


def test_a_fault_at_the_end_changes_no_result():
    assert play(scripted("sys.exit(1)", on="end"), FIRST_OPTION).game["fault"] is None


def test_time_beyond_the_allowance_comes_out_of_the_bank():
    report = play(scripted(f"print(request['bank_ms'])\n{burn(0.06)}"), FIRST_OPTION, move_ms=10, bank_ms=200)
    banks = [int(word) for word in report.logs[0].split() if word.isdigit()]  # a late answer is logged too
    assert report.fault.kind == "timeout"
    assert banks[0] == 200
    assert banks == sorted(banks, reverse=True)
    assert 2 <= len(banks) <= 5
    assert report.game["usage"][0]["cpu_ms"] >= 200


def test_start_up_is_not_charged_to_the_game():
    slow_start = scripted("pass", before=f"time.sleep(0.3)\n{burn(0.2)}")
    assert play(slow_start, FIRST_OPTION, move_ms=50, bank_ms=0, idle_ms=200).fault is None


def test_partners_are_separate_processes():
    plan = match(
        scripted("seats.append(request['seat']); print(seats)", "start", "seats = []"),
        FIRST_OPTION,
        seating=Seating(4, True),
    )
    assert [log.strip() for log in plan.play_leg(Leg(0, (0, 1, 0, 1))).logs] == ["[0]", "", "[2]", ""]


def test_a_bot_can_import_the_kit_but_not_the_house_bots():
    report = play("from tablic import *\nprint(BASIC)\nimport tablic.house", FIRST_OPTION)
    assert "<Rules basic>" in report.logs[0]
    assert "No module named 'tablic.house'" in report.logs[0]


def test_the_check_passes_a_good_bot():
    assert check(house_program("random"), Terms(), sandboxed=True) == house_program("random")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def play(:\n", "SyntaxError"),
        ("import pandas\n", "No module named 'pandas'"),
        ("from tablic import run\nrun(lambda view: view.hand[0])", "must return a Move"),
        (scripted("if request['seat']: sys.exit(4)", on="start"), "status 4"),
    ],
)
def test_the_check_tells_the_author_what_went_wrong(source, words):
    with pytest.raises(Rejected, match=words):
        check(program(source), Terms(), sandboxed=True)
