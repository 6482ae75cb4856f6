from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from arena.bots.models import Bot
from arena.leagues.models import League, Membership
from arena.leagues.services import note_change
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
def remove_member(membership: Membership) -> None:
    """Their own bots retire, and they leave its teams. Nothing that they uploaded is deleted."""
    _require_another_organiser(membership)
    league, user = membership.league, membership.user
    league.bots.filter(owner=user).update(retired=True)
    Bot.teammates.through.objects.filter(user=user, bot__league=league).delete()
    membership.delete()
    note_change(league.pk)


def _require_another_organiser(membership: Membership) -> None:
    league = League.objects.select_for_update(no_key=True).get(pk=membership.league_id)
    others = league.memberships.filter(~Q(pk=membership.pk), is_organiser=True)
    if membership.is_organiser and not league.is_default and not others.exists():
        raise Refusal(_("A league needs an organiser. Make someone else one first."))
