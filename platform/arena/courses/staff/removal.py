"""Removes a member from a league, which also changes their bots and those bots' tournament entries."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Bot, BotEvent
from arena.bots.standing import record_retirement
from arena.bots.teams import leave_teams, next_owner
from arena.courses.roster.linking import revoke_links
from arena.jobs.broker import tick_soon
from arena.leagues.members import end_membership
from arena.leagues.models import Membership
from arena.leagues.services import note_change
from arena.tournaments.services.actions import open_entries, withdraw_removed_members_bots


@transaction.atomic
def remove_member(organiser: User, membership: Membership) -> None:
    """Passes their teams' bots to teammates, and retires and withdraws the rest. No upload is deleted."""
    league, user = membership.league, membership.user
    end_membership(organiser, membership)
    revoke_links(league.roster.filter(user=user))
    withdraw_removed_members_bots(organiser, list(_own_bots(membership).filter(teammates=None)))
    for bot in leave_teams(user, league.bots.all()):
        if not bot.retired:
            record_retirement(bot, BotEvent.Kind.RETIRED)
    note_change(league.pk)
    tick_soon()


def effects_of_removing(membership: Membership) -> list[str]:
    """Says in sentences what `remove_member` would do."""
    league, effects = membership.league, []
    for bot in _own_bots(membership):
        if heir := next_owner(bot):
            effects.append(
                _("The team's bot %(bot)s passes to %(name)s.") % {"bot": bot, "name": heir.username}
            )
        elif not bot.retired:
            effects.append(_("The bot %(bot)s is retired. Its results still count.") % {"bot": bot})
    for entry in open_entries(_own_bots(membership).filter(teammates=None)).select_related(
        "tournament", "bot"
    ):
        text = _("%(bot)s is withdrawn from the tournament %(name)s.")
        effects.append(text % {"bot": entry.name, "name": entry.tournament.name})
    for bot in league.bots.filter(teammates=membership.user):
        effects.append(
            _("They leave the team of %(bot)s (%(owner)s).") % {"bot": bot, "owner": bot.shown_owner}
        )
    if league.roster.enrolled().filter(user=membership.user).exists():
        effects.append(_("They stay on the class list with their grades, and get a new personal link."))
    if league.is_public:
        return [*effects, _("Nothing is deleted, and they can come back by uploading.")]
    return [
        *effects,
        _("They can no longer see the league. Nothing is deleted."),
        _("They can come back by the invitation link until you make a new one."),
    ]


def _own_bots(membership: Membership) -> QuerySet[Bot]:
    return membership.league.bots.filter(owner=membership.user)
