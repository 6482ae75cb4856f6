"""The engine's and the sandbox's English, as a Serbian reader gets it."""

import ast

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import translation

from arena.languages.finished import translated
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
    assert "Poslednji zanemareni red: Zdravo, svete (pad programa).\n\nKraj njegovog dnevnika:" in shown


@pytest.mark.parametrize("line", ["error: expected ';'", "100% %(card)s", "x" + " when asked to play" * 900])
def test_what_no_pattern_fits_stays_as_it_is(line):
    with translation.override("sr"):
        assert translated(line) == line


def raised_messages():
    """With 7 for each variable part."""
    for path in (*ROOT.glob("bots_sandbox/uploads/*.py"), ROOT / "engine/tablic/round.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call) and node.exc.args:
                parts = getattr(node.exc.args[0], "values", node.exc.args[:1])
                text = "".join(part.value if isinstance(part, ast.Constant) else "7" for part in parts)
                # Those with few words of their own are put together from other texts.
                if ast.unparse(node.exc.func) not in ("tarfile.TarError", "BadRules") and len(text) > 12:
                    yield text


def test_every_refusal_of_an_upload_or_a_move_has_a_pattern():
    messages = list(raised_messages())
    assert len(messages) > 30
    with translation.override("sr"):
        assert [text for text in messages if translated(text) == text] == []
