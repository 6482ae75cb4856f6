import gettext
import re
from datetime import UTC, datetime, timedelta
from importlib import import_module

import pytest
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.core.management import CommandError, call_command
from django.utils import timezone, translation
from django.utils.translation import ngettext

from arena.tournaments import phrases
from arena.translation.catalogs import Text, catalog_path, read_catalog, write_catalog
from arena.translation.catalogs.compiling import compile_catalogs, to_latin
from arena.translation.catalogs.extraction import marked_texts
from arena.translation.catalogs.proofreading import catalog_faults, form_faults
from arena.translation.catalogs.unmarked import unmarked_in_python, unmarked_in_template
from arena.translation.phrases import declare_phrase, phrase_kinds, say
from arena.translation.readers import language_of, speaking_to


@pytest.mark.parametrize(
    ("cyrillic", "latin"),
    [
        ("Жандар, џокер, ђак, таблић и њива", "Žandar, džoker, đak, tablić i njiva"),
        ("Љубав, ЉУБАВ, Џак, ЏАК", "Ljubav, LJUBAV, Džak, DŽAK"),
        ("инјекција и надживети", "injekcija i nadživeti"),
        ('у <a href="%(url)s">Python-у</a>, `bot.py`', 'u <a href="%(url)s">Python-u</a>, `bot.py`'),
    ],
)
def test_latin_follows_from_cyrillic(cyrillic, latin):
    assert to_latin(cyrillic) == latin


@pytest.mark.parametrize(
    ("wish", "heading"),
    [
        ("", "Leagues"),
        ("de, *;q=0.5", "Leagues"),
        ("en-GB,en;q=0.9,sr;q=0.8", "Leagues"),
        ("sr", "Лиге"),
        ("sr-RS,sr;q=0.9,en-US;q=0.8", "Лиге"),
        ("sr-Cyrl-BA", "Лиге"),
        ("sr-Latn", "Lige"),
        ("hu,sr-Latn-RS;q=0.9,sr;q=0.8", "Lige"),
        (";;q=,", "Leagues"),
    ],
)
def test_the_browser_chooses_the_language(client, wish, heading):
    page = client.get("/leagues/", headers={"Accept-Language": wish})
    assert f"<h1>{heading}</h1>" in page.text
    assert f'<html lang="{page["Content-Language"]}" ' in page.text
    assert "Accept-Language" in page["Vary"]
    assert translation.get_language() == "en"


def test_the_switch_goes_before_the_browser_and_returns_to_the_page(client):
    switched = client.post("/language/", {"language": "sr-latn", "next": "/leagues/?page=1"})
    assert switched.url == "/leagues/?page=1"
    assert "<h1>Lige</h1>" in client.get(switched.url, headers={"Accept-Language": "sr"}).text
    client.post("/language/", {"language": "klingon"})
    assert "Ta stranica ne postoji" in client.get("/nothing/").text


@pytest.mark.parametrize("back", ["//example.invalid/", "/\\example.invalid", "leagues", "/a\nb", ""])
def test_the_switch_never_leads_off_the_site(client, back):
    assert client.post("/language/", {"language": "sr", "next": back}).url == "/"


def test_a_person_is_written_to_in_the_language_that_they_last_read(ana, boris):
    ana.browser.get("/bots/", headers={"Accept-Language": "sr-Latn"})
    assert (language_of(ana.user), language_of(boris.user)) == ("sr-latn", "en")
    with speaking_to(ana.user):
        assert translation.gettext("My bots") == "Moji botovi"
    ana.browser.post("/language/", {"language": "en"})
    assert language_of(ana.user) == "en"


@pytest.mark.parametrize(
    ("counts", "said"),
    [
        ((1, 21, 101), "U špilu je ukupno {} poen."),
        ((2, 4, 22, 104), "U špilu su ukupno {} poena."),
        ((0, 5, 11, 12, 114), "U špilu je ukupno {} poena."),
    ],
)
def test_serbian_has_three_plural_forms(counts, said):
    forms = ("The deck holds %(count)s point.", "The deck holds %(count)s points.")
    with translation.override("sr-latn"):
        assert [ngettext(*forms, count) % {"count": count} for count in counts] == list(
            map(said.format, counts)
        )


@pytest.mark.parametrize(
    ("age", "said"),
    [(timedelta(minutes=21), "pre 21 minuta"), (timedelta(days=9, hours=1), "pre 1 nedelje, 2 dana")],
)
def test_an_age_keeps_its_number_and_takes_the_genitive(age, said):
    with translation.override("sr-latn"):
        assert naturaltime(timezone.now() - age).replace("\xa0", " ") == said


def test_a_stored_phrase_is_said_in_the_readers_language_and_zone():
    start = datetime(2027, 3, 8, 23, 30, tzinfo=UTC)
    stored = phrases.ABOUT_A_DATE(date=start, league="100% Лига", text=phrases.MATCHES_FAILED(count=2))
    assert say(stored).startswith(
        "8 Mar 2027, 23:30 (UTC), in 100% Лига. The machine failed to play 2 matches."
    )
    with translation.override("sr-latn"), timezone.override("Europe/Belgrade"):
        assert re.match(r"9\. 3\. 2027\. 00:30 \(Europe/Belgrade\).+100% Лига\. .+ 2 meča", say(stored))


def test_every_text_that_a_release_stored_keeps_its_code_and_needs_no_new_parameter():
    released = import_module("arena.tournaments.migrations.0015_phrases_have_codes").CODES
    for english, code in released.items():
        stored, needed = (
            set(re.findall(r"%\((\w+)\)", each)) for each in (english, phrase_kinds()[code].english)
        )
        assert needed <= stored, code
    with pytest.raises(ValueError, match="Two texts"):
        declare_phrase("receipt", "Another text.")


def test_the_libraries_speak_serbian_too(client, ana):
    serbian = {"headers": {"Accept-Language": "sr-Latn"}}
    refused = client.post("/accounts/login/", {"login": "ana", "password": "wrong"}, **serbian)
    assert "Korisničko ime ili lozinka nisu tačni." in refused.text
    assert client.get("/api/v1/tokens/", **serbian).json()["detail"] == "Nisu poslati podaci za prijavu."
    too_long = ana.api.post("/api/v1/leagues/join/", {"invitation": ""}, "application/json", **serbian)
    assert too_long.json()["invitation"] == ["Ovo polje ne sme da bude prazno."]


def test_a_catalog_is_compiled_for_both_scripts_and_again_when_it_changes(tmp_path):
    def compiled(locale):
        compile_catalogs(tmp_path)
        with (tmp_path / f"app/locale/{locale}/LC_MESSAGES/django.mo").open("rb") as file:
            return gettext.GNUTranslations(file)

    (tmp_path / "app").mkdir()
    games = Text("game", "games"), ("партија", "партије", "партија")
    write_catalog(tmp_path / "app", [(Text("Deck"), ("Шпил",)), (Text("Hand"), ("",)), games])
    assert [compiled("sr").gettext(text) for text in ("Deck", "Hand")] == ["Шпил", "Hand"]
    assert compiled("sr_Latn").ngettext("game", "games", 22) == "partije"
    write_catalog(tmp_path / "app", [(Text("Hand"), ("Рука",))])
    assert compiled("sr_Latn").gettext("Hand") == "Ruka"


def test_texts_are_found_in_python_and_in_templates(tmp_path):
    (tmp_path / "views.py").write_text('_("Hand")\npgettext("suit", "Clubs")\n')
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/page.html").write_text(
        "    <p>It's {% translate 'Table' %}\n  {{ x|default:_(\"Nobody\") }}\n"
        " {% blocktranslate trimmed count n=1 %}\n One card {% plural %} {{ n }} cards{% endblocktranslate %}"
    )
    assert marked_texts(tmp_path) == [
        Text("Hand"),
        Text("Clubs", context="suit"),
        Text("Table"),
        Text("Nobody"),
        Text("One card", "%(n)s cards"),
    ]


def test_an_untranslated_a_stale_and_a_fuzzy_text_are_faults(tmp_path):
    (tmp_path / "views.py").write_text('_("Hand"), _("Deck"), _("Table")')
    write_catalog(tmp_path, [(Text("Deck"), ("Шпил",)), (Text("Table"), ("Сто",)), (Text("Ace"), ("Ас",))])
    saved = catalog_path(tmp_path).read_text("utf-8").replace('msgid "Table"', '#, fuzzy\nmsgid "Table"')
    catalog_path(tmp_path).write_text(saved, "utf-8-sig", newline="\r\n")
    assert read_catalog(tmp_path)[Text("Deck")] == ("Шпил",)
    assert list(catalog_faults(tmp_path)) == [
        "no longer in the source: 'Ace'",
        "untranslated: 'Hand'",
        "untranslated: 'Table'",
    ]


@pytest.mark.parametrize(
    ("text", "form", "fault"),
    [
        (Text("%(name)s won"), "Победио је %(bot)s", "placeholders"),
        (Text("One game", "%(count)s games"), "Једна партија", "placeholders"),
        (Text("%(share)s won"), "%(share)s %", "percent"),
        (Text("<em>short</em>"), "<em>непотпун", "markup"),
        (Text("Deck"), "Špil", "Špil"),
        (Text("Game"), "Партиja", "Партиja"),
        (Text("Game"), "Партия", "Партия"),
    ],
)
def test_a_flawed_translation_is_a_fault(text, form, fault):
    [found] = form_faults(text, form)
    assert fault in found


def test_unmarked_text_is_found_in_a_template():
    page = """{% block width %}narrow{% endblock %}<p title="Top">Hello {{ name }}</p>{{ on|yesno:"On,Off" }}
    {% translate "Marked" %}{% blocktranslate %}Also <b>marked</b>{% endblocktranslate %}
    <code>bot.py</code><p translate="no">greedy<br></p> 5 MiB <i>stray</i>"""
    assert unmarked_in_template(page) == ['|yesno:"On,Off"', "Top", "Hello 0", "stray"]


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ('Refusal("It is full.", "name")', 1),
        ('messages.success(request, f"You are in {league}.")', 1),
        ('_(f"You are in {league}.")', 1),
        ("""f"{_('Hand')}: 6" """, 1),
        ('CharField(label="Name")', 1),
        ('Refusal(_("No %(name)s.") % {"name": row["full name"]}, "name")', 0),
    ],
)
def test_unmarked_text_is_found_in_python(source, count):
    assert len(list(unmarked_in_python(source, is_form=True))) == count


def test_the_command_updates_a_catalog_and_lists_what_is_left(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(
        "arena.translation.management.commands.translations.app_folders", lambda: {"x": tmp_path}
    )
    (tmp_path / "views.py").write_text('_("Leagues"), _("A new text"), _("An old text")')
    write_catalog(tmp_path, [(Text("An old text"), ("Стари текст",)), (Text("Gone"), ("Нестало",))])
    with pytest.raises(CommandError, match="Left to do: 1"):
        call_command("translations", "x")
    assert capsys.readouterr().out == "x: untranslated: 'A new text'\n"
    assert list(read_catalog(tmp_path).values()) == [("Лиге",), ("",), ("Стари текст",)]
    with pytest.raises(CommandError, match="There is no app y"):
        call_command("translations", "y")
