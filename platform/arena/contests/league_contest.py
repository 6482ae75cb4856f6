"""A league as a kind of contest, which people enter by joining it."""

from typing import Self

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.contests.kinds import Contest, Key
from arena.contests.models import Page
from arena.leagues.access import visible_league
from arena.leagues.invitations import add_member, join, require_joinable
from arena.leagues.models import League


class LeagueContest(Contest):
    kind, model = "league", League
    audience_note = _("Every member of the league is told.")
    conditions_note = _(
        "They apply to joining and to uploading. "
        "Those who are members already need no approval, and the staff are exempt."
    )
    row: League

    @classmethod
    def visible(cls, user: User | None, key: Key) -> Self:
        return cls(visible_league(user, str(key)))

    @classmethod
    def league_slug(cls, key: Key) -> str:
        return str(key)

    @classmethod
    def of_page(cls, page: Page) -> Self:
        return cls(page.league)

    @property
    def key(self) -> Key:
        return self.row.slug

    @property
    def league(self) -> League:
        return self.row

    @property
    def url(self) -> str:
        return reverse("league-about", args=[self.key])

    def locked(self, league: League) -> Self:
        return type(self)(league)

    @property
    def is_open(self) -> bool:
        return not self.row.archived_at

    def has_entrant(self, user_id: int, bot_id: int | None) -> bool:
        return self.row.memberships.filter(user=user_id).exists()

    def require_place(self, user: User, bot: Bot | None) -> None:
        require_joinable(self.row, user)

    def enter(self, user: User, bot: Bot | None) -> None:
        join(self.row, user)

    def admit(self, by: User, user: User, bot: Bot | None) -> None:
        add_member(self.row, user)
