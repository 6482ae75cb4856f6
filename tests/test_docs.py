import doctest
import re

import pytest

from tablic.house import house_program
from tablic.referee import Bot, Match, Terms, check
from tablic.rules.file import rules_from_toml
from tests.bots import program
from tests.reference import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/authors/library.md", "docs/authors/notebooks.md"])
def test_the_examples_give_what_they_show(page):
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert tried > 5
    assert not failed


@pytest.mark.parametrize(
    "source",
    blocks("docs/authors/first-bot.md", "python")
    + blocks("docs/authors/protocol.md", "python")
    + blocks("docs/authors/debugging.md", "python"),
    ids=lambda source: f"{len(source)} characters",
)
def test_the_bots_in_the_docs_pass_the_check(source):
    assert check(program(source), Terms(), sandboxed=True) == program(source)


@pytest.mark.slow
@pytest.mark.parametrize(("step", "opponent", "target"), [(-2, "greedy", 301), (-1, "careful", 101)])
def test_the_tutorials_bots_beat_the_house_bots(step, opponent, target):
    bots = [
        Bot("tutorial", program(blocks("docs/authors/first-bot.md", "python")[step])),
        Bot(opponent, house_program(opponent)),
    ]
    games = [report.game for report in Match(bots, Terms(target=target), "tutorial", 2, True).play()]
    ours, theirs = (sum(game["scores"][game["seats"].index(bot)] for game in games) for bot in (0, 1))
    assert ours > 1.05 * theirs


def test_the_example_rule_set_reads():
    rules = rules_from_toml(*blocks("docs/authors/rules.md", "toml"))
    assert (rules.points["TD"], rules.points["2C"], rules.points["KS"]) == (3, 0, 1)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
