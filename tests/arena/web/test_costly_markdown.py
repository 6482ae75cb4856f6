"""Markdown that is within its length, and would still take long to draw or make a huge page."""

import pytest

from arena.bots.models import Bot
from arena.web.markup import markdown_html, tidy_markdown
from arena.web.refusal import Refusal
from tests.arena.helpers.results import made_up_version


def short_rows(columns):
    return "|a" * columns + "\n" + "|-" * columns + "\n" + "a\n" * columns


COSTLY = {
    "short rows": short_rows(3000),
    "many tables": (short_rows(30) + "\n") * 100,
    "a long link": f"[a]: https://example.org/{'a' * 9000}\n\n" + "[a] " * 2490,
    "a long title": f"[a]: / '{'<' * 900}'\n\n" + "[a] " * 40,
    "brackets": "[" * 20_000,
}


@pytest.mark.parametrize("text", COSTLY.values(), ids=COSTLY)
def test_it_is_refused_and_if_stored_is_shown_as_plain_text(text):
    with pytest.raises(Refusal, match="too many table cells, links"):
        tidy_markdown(text, 20_000, "text")
    html = markdown_html(f"<script>\n\n{text}")
    assert html.startswith("<p>&lt;script&gt;</p>")
    assert not any(tag in html for tag in ("<table", "<a "))


@pytest.mark.parametrize(
    ("text", "tag", "count"),
    [
        ("|a|b|c|d|e|\n|-|-|-|-|-|\n" + "| 12. | Ана Петровић | **3** | 14:30 | A |\n" * 450, "<td>", 2250),
        ("- [Round one](https://example.org/r/1): *bring* `bot.py`\n" * 340, "<a ", 340),
        ("|a" * 30 + "\n" + "|-" * 30 + "\n" + ("|a" + "| " * 29 + "|\n") * 30, "<td>", 900),
    ],
    ids=["a schedule", "links", "an empty crosstable"],
)
def test_a_long_ordinary_text_is_drawn(text, tag, count):
    assert markdown_html(tidy_markdown(text, 20_000, "text")).count(tag) == count


def test_every_place_that_takes_markdown_refuses_it(teacher, league):
    text, bot = short_rows(150), made_up_version(league, teacher.user, "mine").bot
    answers = [
        teacher.browser.post("/preview/", {"text": text}),
        teacher.send("patch", "leagues/basic/page/", text=text),
        teacher.send("patch", "leagues/basic/page/", terms=text),
        teacher.send("post", "leagues/basic/announcements/", title="News", text=text),
        teacher.send("patch", f"bots/{bot.pk}/", description=text),
    ]
    assert ["too many table cells" in each.text for each in answers] == [True] * 5
    assert not Bot.objects.get(pk=bot.pk).description
