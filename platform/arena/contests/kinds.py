"""The interface of a kind of contest. An app adds its kind to CONTEST_KINDS, and adds its routes."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self

from django.db.models import Model, QuerySet

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.leagues.models import League
from arena.translation.phrases import Phrase
from arena.web.hooks import Hook

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from arena.contests.models import Page, PageContent

Key = str | int
"""The slug or id of a contest in its URL."""


class Contest(ABC):
    """Something that people enter. It wraps a row that has a `name`."""

    kind: ClassVar[str]
    """The kind's name. It is stored with each page, and is the prefix of the kind's route names."""
    model: ClassVar[type[Model]]
    takes_bots: ClassVar[bool] = False
    """Its entrants are bots, and not people."""
    audience_note: ClassVar["StrOrPromise"]
    """Tells organisers who hears of an announcement."""
    conditions_note: ClassVar["StrOrPromise"]
    """Tells them for whom the conditions of entry hold."""

    def __init__(self, row: Any) -> None:
        self.row = row

    @classmethod
    @abstractmethod
    def visible(cls, user: User | None, key: Key) -> Self:
        """Finds the contest with this key. Raises Http404 if the user may not see it."""

    @classmethod
    def league_slug(cls, key: Key) -> str:
        """Returns the slug of the league of the contest with this key, or an empty string."""
        return cls.model._default_manager.filter(pk=key).values_list("league__slug", flat=True).first() or ""

    @classmethod
    def of_page(cls, page: "Page") -> Self:
        return cls(cls.model._default_manager.get(pk=page.contest_id))

    @property
    def key(self) -> Key:
        return int(self.row.pk)

    @property
    def league(self) -> League:
        league: League = self.row.league
        return league

    @property
    def url(self) -> str:
        """The address of the page that shows the organisers' text."""
        return str(self.row.get_absolute_url())

    @abstractmethod
    def locked(self, league: League) -> Self:
        """Locks it and reads it again. The caller has locked this league."""

    # Entering. In a contest of people, `bot` is None.

    @property
    @abstractmethod
    def is_open(self) -> bool:
        """Whether people can enter or apply now."""

    @property
    def takes_answers(self) -> bool:
        """Whether organisers can still answer applications."""
        return True

    @property
    def entries_each(self) -> int:
        return 1

    @abstractmethod
    def has_entrant(self, user_id: int, bot_id: int | None) -> bool: ...

    def entered_bots(self) -> QuerySet[Bot]:
        return Bot.objects.none()

    @abstractmethod
    def require_place(self, user: User, bot: Bot | None) -> None:
        """Refuses an applicant who could not enter even if approved."""

    @abstractmethod
    def enter(self, user: User, bot: Bot | None) -> None:
        """Enters someone who needs no approval."""

    @abstractmethod
    def admit(self, by: User, user: User, bot: Bot | None) -> None:
        """Enters an approved applicant, who is not in yet."""

    # Telling people.

    @property
    def zone(self) -> str:
        """The time zone in which its notices are mailed."""
        return "UTC"

    def notice_text(self, text: Phrase) -> Phrase:
        return text

    def note_change(self) -> None:  # noqa: B027 - only a contest with live pages needs it
        """Is called when its page or an application has changed."""

    # A contest that repeats shares its page with its other dates.

    @property
    def shares_page(self) -> bool:
        return False

    def shared_page(self) -> "PageContent":
        raise NotImplementedError

    def other_dates(self) -> Iterable["Contest"]:
        return ()


CONTEST_KINDS: Hook[type[Contest]] = Hook()


def as_contest(row: Model) -> Contest:
    return next(each for each in CONTEST_KINDS if isinstance(row, each.model))(row)
