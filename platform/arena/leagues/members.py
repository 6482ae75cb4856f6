"""Who is in a league, and who organises it."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from arena.leagues.models import League, Membership
from arena.web.refusal import Refusal


def members(league: League) -> QuerySet[Membership]:
    return league.memberships.select_related("user")


@transaction.atomic
def set_organiser(membership: Membership, organiser: bool) -> None:
    if not organiser:
        _require_another_organiser(membership)
    membership.is_organiser = organiser
    membership.save(update_fields=["is_organiser"])


@transaction.atomic
def end_membership(membership: Membership) -> None:
    """Deletes the membership alone. `courses.removal` also deals with the member's bots."""
    _require_another_organiser(membership)
    membership.delete()


def _require_another_organiser(membership: Membership) -> None:
    league = League.objects.select_for_update(no_key=True).get(pk=membership.league_id)
    others = league.memberships.filter(is_organiser=True).exclude(pk=membership.pk)
    if membership.is_organiser and not league.is_default and not others.exists():
        raise Refusal(_("A league needs an organiser. Make someone else one first."))
