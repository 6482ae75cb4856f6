"""What the editor is open on: an existing bot, or a new bot in some league and language."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.urls import reverse

from arena.accounts.models import User
from arena.bots.access import own_bot
from arena.bots.models import Bot, Version
from arena.editor.models import Draft
from arena.jobs.hosts import offered_languages
from arena.leagues.access import visible_league
from arena.leagues.models import League
from tablic.house import HOUSE_BOTS
from tablic.starters import STARTERS

USUAL_OPPONENT = "greedy"


@dataclass(frozen=True)
class EditorTarget:
    user: User
    league: League
    bot: Bot | None = None
    language: str = ""
    """The language of a new bot. Empty for an existing one."""

    @property
    def path(self) -> str:
        if self.bot:
            return reverse("bot-editor", args=[self.bot.pk])
        return reverse("new-editor", args=[self.league.slug, self.language])

    @property
    def key(self) -> dict[str, Any]:
        return {"user": self.user, "league": self.league, "bot": self.bot, "language": self.language}

    @property
    def drafts(self) -> QuerySet[Draft]:
        """A queryset of this target's one draft, which is empty if there is none."""
        return Draft.objects.filter(**self.key)

    def latest_version(self) -> Version | None:
        return self.bot.versions.order_by("chosen_at").last() if self.bot else None


def editor_target(user: User, bot_id: int | None = None, slug: str = "", language: str = "") -> EditorTarget:
    """Finds the editor's target from the parameters of its URL. Raises Http404 if there is none."""
    if bot_id is not None:
        bot = own_bot(user, bot_id)
        return EditorTarget(user, bot.league, bot)
    league = visible_league(user, slug)
    if language not in STARTERS:
        raise Http404
    return EditorTarget(user, league, language=language)


def languages_of(league: League) -> list[str]:
    return [name for name in offered_languages() if name in STARTERS and league.allows(name)]


def opponents_in(league: League) -> list[str]:
    return [name for name in HOUSE_BOTS if name not in league.house_bots_left_out] or [USUAL_OPPONENT]
