"""What an organiser is asked before an action that can't be undone."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arena.accounts.models import User
from arena.bots.access import can_see_private_details
from arena.series.models import Repeat
from arena.tournaments.models import Entry, Tournament
from arena.tournaments.services.entries import entry_of


class Question(NamedTuple):
    text: str
    effects: list[str]
    button: str


def question_before(action: str, user: User, tournament: Tournament, bot_id: int | None) -> Question | None:
    """Gives the question to ask, or None if the action needs none or will be refused anyway."""
    entry = (
        entry_of(tournament, bot_id)
        if bot_id and action.startswith(("withdraw", "disqualify", "award"))
        else None
    )
    if entry and action.startswith("withdraw") and can_see_private_details(user, entry.bot):
        return _withdrawing(tournament, entry, series=action == "withdraw-series")
    if not tournament.league.is_organised_by(user):
        return None
    if entry and action == "disqualify":
        return _disqualifying(tournament, entry)
    if action == "award":
        return _awarding(entry)
    if action == "start":
        return _starting(tournament)
    if action in ("cancel", "cancel-series"):
        return _cancelling(tournament, series=action == "cancel-series")
    return _revealing(tournament) if action == "reveal-all" else None


def _names(entry: Entry) -> dict[str, str]:
    return {"bot": entry.name, "owner": entry.shown_owner}


def _starting(tournament: Tournament) -> Question:
    effects = [
        _("Every deadline ends at once, extended ones too."),
        _("The entries, their versions and the settings can no longer change."),
    ]
    if waiting := sum(page.waiting.count() for page in tournament.pages.all()):
        text = ngettext(
            "%(count)s application is unanswered. Its bot won't play, and its owners are told.",
            "%(count)s applications are unanswered. Their bots won't play, and their owners are told.",
            waiting,
        )
        effects.insert(0, text % {"count": waiting})
    return Question(_("Start %(name)s now?") % {"name": tournament.name}, effects, _("Start the tournament"))


def _cancelling(tournament: Tournament, *, series: bool) -> Question:
    effects = [
        _("No more matches are played, and nobody gets a place or a trophy."),
        _("The entrants are told."),
    ]
    if series:
        effects.append(_("The series ends: no next tournament is scheduled."))
    elif tournament.repeat != Repeat.NEVER:
        effects.append(_("The rest of its series still takes place."))
    return Question(_("Cancel %(name)s?") % {"name": tournament.name}, effects, _("Cancel this tournament"))


def _revealing(tournament: Tournament) -> Question:
    effects = [
        _("Everyone who can see the tournament sees every round, including the final result."),
        _("Matches that are still to be played show as soon as they end."),
        _("Once it is over, the entrants are told their places."),
    ]
    text = _("Reveal all results of %(name)s?") % {"name": tournament.name}
    return Question(text, effects, _("Reveal everything"))


def _awarding(winner: Entry | None) -> Question:
    text = (
        _("Award the match to %(bot)s (%(owner)s)?") % _names(winner)
        if winner
        else _("Declare the match a draw?")
    )
    return Question(
        text, [_("The match is never played, and the tournament goes on from this result.")], _("Award it")
    )


def _playoff_effects(tournament: Tournament) -> list[str]:
    text = _("If no match of the playoff has begun, it is drawn without this bot.")
    return [text] if tournament.is_live and tournament.playoff else []


def _withdrawing(tournament: Tournament, entry: Entry, *, series: bool) -> Question:
    if tournament.is_scheduled:
        effects = [
            _("Its entry is removed, with any pinned version or extended deadline."),
            _("After the deadline, only an organiser can enter it again."),
        ]
    else:
        effects = [_("It keeps its results so far, and forfeits the rest. It can't come back.")]
    if tournament.is_scheduled and tournament.pages.filter(needs_approval=True).exists():
        effects.append(_("To come back, it needs a new approval."))
    effects += _playoff_effects(tournament)
    if series:
        effects.append(_("It leaves all the later dates of the series too."))
    elif tournament.series_id:
        effects.append(_("The other dates of the series are not affected."))
    return Question(_("Withdraw %(bot)s (%(owner)s)?") % _names(entry), effects, _("Withdraw"))


def _disqualifying(tournament: Tournament, entry: Entry) -> Question:
    effects = [
        _("It comes last, and can't come back into this tournament."),
        _("Outside a knockout, its opponents also win the matches that it has already played."),
        _("Its owners are told."),
        *_playoff_effects(tournament),
    ]
    if tournament.is_finished:
        effects.append(_("The places and trophies are handed out again."))
    return Question(_("Disqualify %(bot)s (%(owner)s)?") % _names(entry), effects, _("Disqualify"))
