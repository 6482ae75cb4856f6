"""The engine's and the sandbox's English, as a Serbian reader gets it."""

import ast
import json
import pickle
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import translation

import bots_sandbox.messages
import tablic.messages
from arena.bots.models import Version
from arena.translation.coded_messages import to_json, translated
from arena.translation.phrases import ENGINE_TEXTS
from tablic import CLASSIC, IllegalMove, Move, card, cards, is_short
from tests.reference import ROOT

SERBIAN = {"headers": {"Accept-Language": "sr-Latn"}}


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("9H 4C", "9H ne može da pokupi 4C: karte moraju da se podele u grupe od kojih svaka daje zbir 9"),
        ("AH 4C", "daje zbir 1 ili 11"),
        ("9H 9S", "karta 9S nije na stolu; na njemu su: 4C 5D"),
    ],
)
def test_why_a_take_is_wrong(move, reason):
    played, *take = cards(move)
    with pytest.raises(IllegalMove) as wrong:
        is_short(CLASSIC, Move(played, tuple(take)), [card("4C"), card("5D")])
    assert translated(wrong.value) == str(wrong.value)
    with translation.override("sr-latn"):
        assert translated(wrong.value).endswith(reason)


@pytest.mark.parametrize(
    ("content", "refusal"),
    [
        (b"Rar!\x1a\x07", "Datoteka je RAR arhiva. Pošaljite izvorni kod"),
        (b"", "Datoteka nema sadržaja. Pošaljite izvorni kod"),
        (b"PK\3\4 torn", "Arhiva je oštećena ili nepotpuna"),
    ],
)
def test_why_an_upload_is_refused(ana, content, refusal):
    sent = {"name": "mine", "league": "basic", "file": SimpleUploadedFile("bot.py", content)}
    assert refusal in ana.browser.post("/bots/upload/", sent, **SERBIAN).text


def test_a_stored_rejection_reaches_each_reader_in_their_language(ana, worker):
    page = worker.ready(ana, "print('Zdravo, svete')\nraise SystemExit(3)").get_absolute_url()
    assert "The bot exited with status 3 when asked to start. Expected" in ana.browser.get(page).text
    shown = ana.browser.get(page, **SERBIAN).text
    assert "Bot je završio rad sa statusom 3 na početku partije. Očekivan je red" in shown
    assert "Poslednji zanemareni red: Zdravo, svete (pad programa).\n\nProgram se završio" in shown
    assert "dok se ulaz ne završi.\n\nKraj njegovog dnevnika:" in shown


def test_a_rejection_that_was_stored_without_a_code_is_shown_as_it_is(ana, worker):
    page = worker.ready(ana, "raise SystemExit(3)").get_absolute_url()
    Version.objects.update(error_message=None)
    assert "The bot exited with status 3 when asked to start" in ana.browser.get(page, **SERBIAN).text


def test_a_code_that_this_site_does_not_know_gives_the_stored_english():
    assert translated({"code": "from_the_future", "parameters": {}}, "It broke.") == "It broke."


@pytest.mark.parametrize("line", ["error: expected ';'", "100% %(card)s", "the round is over"])
def test_what_a_bot_printed_stays_as_it_is(line):
    with translation.override("sr"):
        assert translated(tablic.messages.message("ignored_line", what="x", line=line)).endswith(f": {line}")


def test_an_error_keeps_its_code_and_parameters_through_pickle_and_json():
    with pytest.raises(IllegalMove) as wrong:
        is_short(CLASSIC, Move(card("9H"), cards("9S")), cards("4C"))
    copy = pickle.loads(pickle.dumps(wrong.value))
    assert (copy.code, copy.parameters) == ("not_on_table", {"card": "9S", "table": "4C"})
    assert translated(json.loads(json.dumps(to_json(copy)))) == "9S is not on the table, which holds 4C"


def test_no_code_has_two_meanings():
    assert not bots_sandbox.messages.TEXTS.keys() & tablic.messages.TEXTS.keys()


def calls_in(*patterns):
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    return [node for node in nodes if isinstance(node, ast.Call) and node.args]


def test_every_message_is_given_the_parameters_of_its_text():
    calls = [
        call
        for call in calls_in("bots_sandbox/**/*.py", "engine/**/*.py", "platform/**/*.py")
        if ast.unparse(call.func) == "message" and isinstance(call.args[0], ast.Constant)
    ]
    assert len(calls) > 80
    for call in calls:
        code = call.args[0].value
        assert {each.arg for each in call.keywords} == set(re.findall(r"%\((\w+)\)s", ENGINE_TEXTS[code])), (
            code
        )


def test_no_refusal_of_an_upload_or_a_move_is_plain_english():
    refusals = r"BadUpload|BuildFailed|Violation|Exited|Rejected|BadCard|IllegalMove|OutOfTurn|InvalidTake"
    plain = [
        ast.unparse(call)
        for call in calls_in("bots_sandbox/**/*.py", "engine/tablic/*.py", "engine/tablic/referee/*.py")
        if re.fullmatch(refusals, ast.unparse(call.func))
        and isinstance(call.args[-1], ast.Constant | ast.JoinedStr)
    ]
    assert plain == []
