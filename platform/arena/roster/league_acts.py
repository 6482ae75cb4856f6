"""What happens to a class list when a member is removed, or its league is deleted."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.models import League
from arena.roster.linking import revoke_links


def revoke_link(organiser: User, league: League, member: User) -> None:
    revoke_links(league.roster.filter(user=member))


def effects_of_removal(league: League, member: User) -> Iterator[str]:
    if league.roster.enrolled().filter(user=member).exists():
        yield _("They stay on the class list with their grades, and get a new personal link.")


def delete_class_list(league: League) -> None:
    league.roster.all().delete()
