"""A contest's announcements as an Atom feed."""

from collections.abc import Callable

from django.utils.feedgenerator import Atom1Feed

from arena.contests.models import Page
from arena.contests.selectors import announcements_of
from arena.web.markup import markdown_html

_NEWEST = 30


def atom_feed(page: Page, absolute: Callable[[str], str]) -> str:
    feed = Atom1Feed(page.name, absolute(page.path("announcements")), None, author_name=page.name)
    for each in announcements_of(page)[:_NEWEST]:
        link = absolute(each.get_absolute_url())
        feed.add_item(
            each.title,
            link,
            markdown_html(each.text),
            unique_id=link,
            pubdate=each.created_at,
            updateddate=each.edited_at or each.created_at,
        )
    return feed.writeString("utf-8").translate({0xFFFE: None, 0xFFFF: None})  # which XML can't hold
