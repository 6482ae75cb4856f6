"""The interface of a kind of event that can repeat in a series. An app adds its kind to DATE_KINDS."""

from abc import ABC, abstractmethod
from datetime import datetime
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

from django.db.models import QuerySet

from arena.accounts.models import User
from arena.series.models import Repeatable, Series
from arena.web.hooks import Hook

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Row = TypeVar("Row", bound=Repeatable)


class Season(NamedTuple):
    number: int
    since: datetime | None
    until: datetime | None
    """None for the present one."""
    points: list[float]


class Competitor(NamedTuple):
    """Someone in a season's table, as they were named on their last date in it."""

    id: int
    name: str
    owner: str
    shown_owner: str
    url: str
    ranks: list[int]
    """One for each date that they played."""
    is_bot: bool = True

    @property
    def bot(self) -> int | None:
        return self.id if self.is_bot else None


class DateKind(ABC, Generic[Row]):
    """The dates of one series. The methods that write are called under the series' lock."""

    name: ClassVar[str]
    model: type[Row]
    set_together: ClassVar[tuple[set[str], ...]] = ()
    """Settings that make sense only together, so that a date takes all of them from the series or none."""
    has_entrants: ClassVar[bool] = True
    """Whether people enter a date beforehand, and so are told if it is called off."""
    competitor_heading: ClassVar["StrOrPromise"]
    played_heading: ClassVar["StrOrPromise"]
    """These two are column headings of the season's table."""

    def __init__(self, series: Series) -> None:
        self.series = series

    def all(self) -> QuerySet[Row]:
        return self.model._default_manager.filter(series=self.series)

    @abstractmethod
    def open(self) -> QuerySet[Row]:
        """Returns the dates that still follow the series' settings: scheduled ones, and cancelled future
        ones.
        """

    @abstractmethod
    def played(self, season: Season) -> QuerySet[Row]:
        """Gives those that started in a season, and whose result is public."""

    @abstractmethod
    def competitors(self, season: Season) -> list[Competitor]: ...

    @abstractmethod
    def create(self, fields: dict[str, Any]) -> Row: ...

    @abstractmethod
    def lock(self, date: Row) -> Row: ...

    @abstractmethod
    def move(self, by: User, date: Row, times: list[datetime]) -> None: ...

    @abstractmethod
    def skip(self, by: User, date: Row) -> None: ...

    @abstractmethod
    def restore(self, by: User, date: Row) -> None: ...

    @abstractmethod
    def end(self, by: User, dates: QuerySet[Row]) -> None:
        """Cancels those of these dates that are scheduled, because the series has ended."""

    @abstractmethod
    def resume(self, by: User) -> None:
        """Restores the dates that `end` cancelled."""

    @abstractmethod
    def update_notices(self) -> None:
        """Corrects what entrants were told of the next date, which may have changed."""


DATE_KINDS: Hook[type[DateKind[Any]]] = Hook()


def dates_of(series: Series) -> DateKind[Any]:
    return next(each for each in DATE_KINDS if each.name == series.kind)(series)
