import pytest

from tablic import BASIC, CLASSIC, DECK, BadRules, Rules
from tablic.rules.file import load_rules, rules_from_toml
from tests.saved_as import SAVED_AS

CLUB = """\
name = "Čačak"
base = "Classic"
sweep = 3
[values]
a = 1
[points]
"10♦" = 5
2C = 0
"""


def test_a_name_may_hold_a_no_break_space_or_an_emoji():
    name = "Klub\xa0👨\u200d👩\u200d👧"
    assert rules_from_toml(f'name = "{name}"').name == name


def test_the_rule_sets_that_ship_hold_10_and_22_card_points():
    assert (BASIC.points_of(DECK), CLASSIC.points_of(DECK)) == (10, 22)
    assert Rules(CLASSIC.to_json()) == CLASSIC != BASIC


@pytest.mark.parametrize(
    "save",
    [
        *SAVED_AS.values(),
        lambda text: text.replace("♦", "d").encode("cp1250"),
        lambda text: text.replace("= ", "=\xa0").encode(),
    ],
    ids=[*SAVED_AS, "cp1250", "no-break spaces"],
)
def test_a_file_changes_only_what_it_names_however_it_was_saved(tmp_path, save):
    (tmp_path / "club.toml").write_bytes(save(CLUB))
    base = CLASSIC.to_json()
    expected = CLASSIC.changed(
        name="Čačak", sweep=3, values=base["values"] | {"A": [1]}, points=base["points"] | {"TD": 5, "2C": 0}
    )
    assert load_rules(tmp_path / "club.toml") == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sweep = \n", "line 1"),
        ("sweeps = 1", "'sweeps' is not a rule"),
        ('base = "modern"', "base must be basic or classic"),
        ("base = [1]", "base must be"),
        ("sweep = 101", "sweep must be a whole number from 0 to 100"),
        ("sweep = true", "sweep must be a whole number"),
        ("most_cards = 1.5", "most_cards must be a whole number"),
        ('challenges = "yes"', "challenges must be true or false"),
        ('faces = "suit"', "faces must be"),
        ('name = "a\\nb"', "name must be one line"),
        ("values = 3", "values must be a table"),
        ("values.K = [1, 2]", "only an ace"),
        ("values.A = []", "values.A must hold"),
        ("values.A = [1, 21]", "from 0 to 20"),
        ("values.X = 1", "'X' is not a rank"),
        ("values = {T = 1, 10 = 2}", "T is given twice"),
        ("points.1D = 1", "'1D' is not a card"),
        ("points.TD = -1", "points.TD must be"),
        ("points = {AC=0, AD=0, AH=0, AS=0, 2C=0, TD=0, JD=0, QD=0, KD=0}", "at least one card must score"),
        ("sweep = " + "[" * 5000, "nested too deeply"),
        ("sweep = " + "9" * 5000, "not valid TOML"),
    ],
    ids=lambda value: value[:30],
)
def test_a_wrong_rule_set_names_its_fault(text, words):
    with pytest.raises(BadRules, match=words):
        rules_from_toml(text)


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "empty"), (b"#" * 70_000, "64 KiB"), (b"PK\3\4\0\0", "not a text file")],
    ids=["empty", "large", "binary"],
)
def test_a_file_that_is_no_rule_set_is_named(tmp_path, content, words):
    (tmp_path / "club.toml").write_bytes(content)
    with pytest.raises(BadRules, match=f"club.toml .*{words}"):
        load_rules(tmp_path / "club.toml")
