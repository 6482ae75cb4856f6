"""The notices of a series' cancelled dates, which say when the next one is."""

from collections.abc import Sequence

from arena.leagues.models import Notice
from arena.series.models import Series
from arena.series.selectors import Date, coming_dates
from arena.tournaments import phrases
from arena.tournaments.models import Tournament
from arena.tournaments.services.notices import with_date
from arena.translation.phrases import Phrase

SERIES_ENDED = phrases.ITS_SERIES_ENDED()


def skip_text(skipped: Tournament, dates: Sequence[Date]) -> Phrase:
    held, why = [date.starts_at for date in dates if not date.is_skipped], skipped.why_cancelled
    start = next((each for each in held if each > skipped.starts_at), None)
    if start is None or why == SERIES_ENDED:
        return phrases.TOURNAMENT_CANCELLED(why=why)
    if start == held[0]:
        return phrases.DATE_SKIPPED(why=why, time=start)
    return phrases.LATER_DATE_SKIPPED(why=why, time=start)


def update_skip_notices(series: Series) -> None:
    """Corrects the unread notices of a series' cancelled dates, since they say when the next one is."""
    unread = Notice.objects.filter(league=series.league_id, read=False, lasting=False)
    paths = set(unread.order_by().values_list("path", flat=True).distinct())
    dates = coming_dates(series)
    for skipped in series.tournaments.filter(status=Tournament.Status.CANCELLED, size=0):
        if (path := skipped.get_absolute_url()) in paths:
            unread.filter(path=path).update(text=with_date(skipped, skip_text(skipped, dates)))
