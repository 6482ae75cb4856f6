import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.learn import manual
from arena.learn.examples import examples_for
from arena.translation.catalogs import site_translations
from tablic import BASIC, CLASSIC, legal_moves
from tablic.deck import RANKS
from tablic.rules.file import rules_from_toml
from tests.arena.helpers.browsing import on_one_line
from tests.reference import ROOT

COMMON = {"equal", "sum", "groups", "wrong", "sweep", "short"}


@pytest.mark.parametrize(
    ("rules", "special"),
    [
        (BASIC, {"zeros", "along"}),
        (CLASSIC, {"high_ace", "ace_on_table"}),
        (BASIC.changed(faces="rank"), {"by_rank"}),
    ],
)
def test_a_rule_set_gets_examples_of_its_own_rules(rules, special):
    assert set(examples_for(rules)) == COMMON | special


@settings(max_examples=40)
@given(
    st.fixed_dictionaries(
        {rank: st.lists(st.integers(0, 20), min_size=1, max_size=1 + (rank == "A")) for rank in RANKS}
    ),
    st.sampled_from(["value", "rank"]),
)
def test_whatever_the_values_each_example_shows_what_it_claims(values, faces):
    rules = BASIC.changed(values=values, faces=faces)
    examples = examples_for(rules)
    assert "sweep" in examples
    for name, example in examples.items():
        table = [*example.move.take, *example.left]
        assert len({example.card, *table}) == len(table) + 1
        legal, full = (
            set(example.move.take)
            in [set(move.take) for move in legal_moves(rules, [example.card], table, short=short)]
            for short in (True, False)
        )
        assert (legal, full) == {"wrong": (False, False), "short": (True, False)}.get(name, (True, True))
        for group in example.groups:
            assert not group.values or (sum(group.values) in rules.values[example.card.rank]) == legal


def test_the_rules_page_follows_its_league(teacher, client):
    changes = {"base": "classic", "sweep": 2, "last_card_sweep": False, "points": {"7H": 9}}
    league = teacher.new_league(rules=changes, players=3, target=51)
    page = client.get(f"/leagues/{league.slug}/rules/").text
    for fact in ("It scores 2 points.", "last card scores nothing", "holds 31 points", "reaches 51 points"):
        assert fact in page
    assert "The last hands have four cards" in page
    assert "counts 0" not in page
    assert re.search(r'aria-label="7♥"((?!<tr>).)*>9</td>', on_one_line(page))
    assert "A card that counts 0" in client.get("/leagues/basic/rules/").text


@pytest.mark.parametrize("language", ["en", "sr", "sr-latn"])
@pytest.mark.parametrize("name", ["first-bot", "protocol"])
def test_the_site_shows_the_docs_own_code_in_every_language(client, name, language):
    page = unescape(client.get(f"/learn/{name}/", headers={"Accept-Language": language}).text)
    source = (ROOT / f"docs/authors/{name}.md").read_text("utf-8")
    source = source.replace("KIT_URL", client.get("/api/v1/kit/").json()["url"])
    blocks = re.findall(r"```\w+\n(.*?)```", source.replace("127.0.0.1:8000", "testserver"), re.DOTALL)
    assert blocks
    assert all(block in page for block in blocks)
    assert f'<article class="box" lang="{language}">' in page


@pytest.mark.parametrize(
    "rules",
    ["classic", {"name": 'Наша "кућа" \\ 🃏', "faces": "rank", "points": {"TD": 0, "7H": 9}, "sweep": 0}],
)
def test_the_rules_page_offers_a_file_that_reads_back_as_the_same_rules(teacher, client, rules):
    league = teacher.new_league(rules=rules, players=3)
    [link] = re.findall(r'href="([^"]*/toml/)"', client.get(f"/leagues/{league.slug}/rules/").text)
    text = client.get(link).text
    assert rules_from_toml(text) == league.rules
    assert f"tablic match bot.py greedy greedy --rules {league.slug}.toml --to 1 " in text


def test_a_page_with_no_serbian_says_so(client):
    page = client.get("/learn/library/", headers={"Accept-Language": "sr-Latn"}).text
    assert "samo na engleskom" in page
    assert '<article class="box" lang="en">' in page
    assert client.get("/learn/nothing/").status_code == 404


@pytest.mark.parametrize("language", ["en", "sr"])
def test_every_link_in_the_manual_leads_to_a_page_and_a_heading_of_the_site(language):
    pages = {f"/learn/{name}/": manual.rendered(name, language).html for name in manual.page_names()}
    assert 'href="/learn/library/#view"' in pages["/learn/first-bot/"]
    for here, html in pages.items():
        for path, anchor in re.findall(r'<(?:a href|img src)="(?!http)([^"#]*)#?([^"]*)"', html):
            assert f'id="{anchor}"' * bool(anchor) in pages[path or here]


def test_a_translated_paragraph_keeps_its_code_and_links():
    def kept(paragraph):
        return sorted(re.findall(r"`.*?`|\]\(.*?\)", paragraph))

    paragraphs = {
        text.english: forms[0] for text, forms in site_translations().items() if text.context == "manual"
    }
    assert paragraphs
    assert [english for english, serbian in paragraphs.items() if kept(english) != kept(serbian)] == []


def test_the_serbian_tutorial_marks_its_english_links_and_has_no_english_comment():
    page = manual.rendered("first-bot", "sr").html
    links = re.findall(r'<a href="/learn/([\w-]+)/[^"]*">.*?</a>( \(на енглеском\))?', page)
    assert {name for name, note in links if not note} == {"rules"}
    assert len(links) > 8
    assert "# " not in page
    assert "(in English)" not in manual.rendered("first-bot", "en").html


def test_the_default_leagues_and_the_house_bots_are_glossed_in_serbian(client):
    page = on_one_line(client.get("/play/", headers={"Accept-Language": "sr"}).text)
    assert ("Classic (класична)" in page, "greedy – похлепни" in page) == (True, True)


def test_the_index_lists_only_pages_for_the_sites_users_and_the_others_still_answer(client):
    listed = set(re.findall(r'href="/learn/([\w-]+)/"', client.get("/learn/").text))
    assert listed == {*manual.page_names("authors"), *manual.page_names("organisers")}
    assert {"first-bot", "leagues"} <= listed
    assert [client.get(f"/learn/{name}/").status_code for name in ("deployment", "architecture")] == [200] * 2
    assert len(manual.page_names()) == len(list(ROOT.glob("docs/*/*.md"))), "two pages share a name"
