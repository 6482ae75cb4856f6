"""A tournament as a kind of contest, which bots enter."""

from collections.abc import Iterable
from typing import Self

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.contests.kinds import Contest, Key
from arena.contests.models import PageContent
from arena.leagues.models import League
from arena.series.models import SeriesPage
from arena.tournaments.access import visible_tournament
from arena.tournaments.models import KIND, Tournament
from arena.tournaments.selectors.series import open_dates
from arena.tournaments.services import entries
from arena.tournaments.services.locking import lock, note_change
from arena.tournaments.services.notices import with_date
from arena.translation.phrases import Phrase


class TournamentContest(Contest):
    kind, model, takes_bots = KIND, Tournament, True
    audience_note = _("Everyone with a bot in the tournament is told.")
    conditions_note = _(
        "They apply to owners who enter their bots, "
        "and not to bots that an organiser or the leaderboard enters."
    )
    row: Tournament

    @classmethod
    def visible(cls, user: User | None, key: Key) -> Self:
        return cls(visible_tournament(user, key))

    def locked(self, league: League) -> Self:
        return type(self)(lock(self.row.pk))

    @property
    def is_open(self) -> bool:
        return entries.takes_sign_ups(self.row)

    @property
    def takes_answers(self) -> bool:
        return self.row.is_scheduled

    @property
    def entries_each(self) -> int:
        return self.row.entries_each

    def has_entrant(self, user_id: int, bot_id: int | None) -> bool:
        return self.row.entries.filter(bot=bot_id or 0).exists()

    def entered_bots(self) -> QuerySet[Bot]:
        return Bot.objects.filter(entries__tournament=self.row)

    def require_place(self, user: User, bot: Bot | None) -> None:
        assert bot
        entries.require_fit(self.row, bot, "bot")
        entries.require_new(self.row, bot)
        entries.require_own_place(self.row, bot)

    def enter(self, user: User, bot: Bot | None) -> None:
        assert bot
        entries.enter(user, self.row, bot)

    def admit(self, by: User, user: User, bot: Bot | None) -> None:
        self.enter(by, bot)

    @property
    def zone(self) -> str:
        return self.row.zone

    def notice_text(self, text: Phrase) -> Phrase:
        return with_date(self.row, text)

    def note_change(self) -> None:
        note_change(self.row)

    @property
    def shares_page(self) -> bool:
        return bool(self.row.series_id) and (self.row.is_scheduled or self.row.is_skipped)

    def shared_page(self) -> PageContent:
        return SeriesPage.objects.get_or_create(series=self.row.series)[0]

    def other_dates(self) -> Iterable[Contest]:
        assert self.row.series
        return map(type(self), open_dates(self.row.series).exclude(pk=self.row.pk))
