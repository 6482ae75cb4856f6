"""A tournament as a kind of date in a series."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from arena.accounts.models import User
from arena.series.kinds import Competitor, DateKind, Season
from arena.tournaments import phrases
from arena.tournaments.models import KIND, LAST_EXTENSION, Tournament
from arena.tournaments.running.ending import call_off, call_off_dates, restore
from arena.tournaments.selectors.series import open_dates, season_bots, season_tournaments
from arena.tournaments.services.locking import lock
from arena.tournaments.services.notices import log
from arena.tournaments.services.planning import edit_tournament
from arena.tournaments.services.series import enter_listed
from arena.tournaments.services.skip_notices import SERIES_ENDED, update_skip_notices
from arena.web.times import local_time


class TournamentDates(DateKind[Tournament]):
    name, model = KIND, Tournament
    set_together = (
        {"format", "cycles", "rounds", "playoff", "third_place"},
        {"entry", "top"},
        {"categories", "given_categories"},
    )
    competitor_heading, played_heading = _("Bot"), _("Tournaments")

    def open(self) -> QuerySet[Tournament]:
        return open_dates(self.series).annotate(**LAST_EXTENSION).order_by("-pk")

    def played(self, season: Season) -> QuerySet[Tournament]:
        return season_tournaments(self.series, season)

    def competitors(self, season: Season) -> list[Competitor]:
        return season_bots(self.series, season)

    def create(self, fields: dict[str, Any]) -> Tournament:
        series, date = self.series, Tournament.objects.create(**fields)
        if date.entry == Tournament.Admission.LIST:
            enter_listed(date, list(series.bots.order_by("pk")))
        log(date, phrases.DATE_SCHEDULED())
        if local_time(date.starts_at, series.zone) != series.local_times(date.date_number)[0]:
            log(date, phrases.HOUR_SKIPPED(time=date.starts_at))
        return date

    def lock(self, date: Tournament) -> Tournament:
        return lock(date.pk)

    def move(self, by: User, date: Tournament, times: list[datetime]) -> None:
        start, deadline, *rounds = times
        edit_tournament(
            by, date, {"starts_at": start, "deadline": deadline, "round_times": rounds}, timedelta()
        )

    def skip(self, by: User, date: Tournament) -> None:
        call_off(date, phrases.CALLED_OFF(), by)

    def restore(self, by: User, date: Tournament) -> None:
        restore(date, by)

    def end(self, by: User, dates: QuerySet[Tournament]) -> None:
        call_off_dates(dates, by)

    def resume(self, by: User) -> None:
        for date in open_dates(self.series):
            if date.why_cancelled == SERIES_ENDED:
                restore(date, by)

    def update_notices(self) -> None:
        update_skip_notices(self.series)
