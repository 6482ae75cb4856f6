"""Entering a contest that has terms, or needs approval."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.access import require_owner
from arena.bots.models import Bot
from arena.contests.editing import lock_page
from arena.contests.models import LONGEST_MESSAGE, Acceptance, Application, Page
from arena.leagues.invitations import add_member, join, require_joinable
from arena.leagues.models import Notice
from arena.leagues.notices import notify, organiser_ids
from arena.leagues.staff_log import log_act
from arena.tournaments.models import Tournament
from arena.tournaments.services import entries
from arena.translation.phrases import phrase
from arena.web.refusal import Refusal
from arena.web.text import tidy_text

State = Application.State


@transaction.atomic
def enter(user: User, page: Page, terms_hash: str, bot: Bot | None, message: str) -> Application | None:
    """Accepts the terms, and joins the league or enters the bot. Returns the application, if it needs one."""
    page = lock_page(page)
    if page.tournament:
        if bot is None:
            raise Refusal(_("Choose a bot."), "bot")
        require_owner(user, bot)
    _accept_terms(user, page, terms_hash)
    if page.awaits_approval_of(user, bot) and not page.league.is_staffed_by(user):
        return _apply(user, page, bot, tidy_text(message, LONGEST_MESSAGE, "message"))
    if page.tournament and bot:
        entries.enter(user, page.tournament, bot)
    else:
        join(page.league, user)
    applications_of(user, page).filter(bot=bot, state=State.WAITING).delete()  # approval is no longer asked
    return None


def applications_of(user: User, page: Page) -> QuerySet[Application]:
    """Lists a person's applications, and their teammates' for the bots that they share."""
    own = Q(user=user) | Q(bot__in=Bot.objects.owned_by(user))
    return Application.objects.filter(own, page=page.pk or 0).select_related("bot")


def _accept_terms(user: User, page: Page, terms_hash: str) -> None:
    if not page.terms or page.acceptance_by(user):
        return
    if not terms_hash:
        raise Refusal(_("To enter, accept the terms."), "accept")
    if terms_hash != page.terms_hash:
        raise Refusal(_("The terms have changed since you opened them. Read them again."), "accept")
    Acceptance.objects.create(user=user, wording=page.wordings.get_or_create(text=page.terms)[0])


def _apply(user: User, page: Page, bot: Bot | None, message: str) -> Application:
    earlier = applications_of(user, page).filter(bot=bot).first()
    if earlier and earlier.state == State.WAITING:
        return earlier
    if earlier and earlier.state == State.DECLINED:
        raise Refusal(_("The organisers have declined this application. Only they can change that."))
    if page.tournament and bot:
        _require_place(user, page, page.tournament, bot)
    else:
        require_joinable(page.league, user)
    if earlier:  # of someone who has since been removed
        earlier.delete()
    application = page.applications.create(user=user, bot=bot, message=message)
    _tell_organisers(page)
    return application


def _require_place(user: User, page: Page, tournament: Tournament, bot: Bot) -> None:
    """Counts the waiting applications as entries, since an organiser's approval passes every limit."""
    entries.require_fit(tournament, bot, "bot")
    entries.require_new(tournament, bot)
    waiting = applications_of(user, page).filter(state=State.WAITING).count()
    entries.require_own_place(tournament, bot, also_taken=waiting)


def _tell_organisers(page: Page) -> None:
    """Tells each organiser once, until they have looked."""
    path = page.path("applications")
    told = Notice.objects.filter(path=path, read=False).values_list("user", flat=True)
    text = phrase("Applications are waiting for an answer.")
    notify(page.league, set(organiser_ids(page.league)) - set(told), text, title=page.name, path=path)


@transaction.atomic
def decide(by: User, application: Application, *, approve: bool, reason: str = "") -> None:
    """Answers an application. A declined one can still be approved; an approved entrant is removed as any."""
    page = lock_page(application.page)
    application.refresh_from_db()
    state = State.APPROVED if approve else State.DECLINED
    if application.state == state:
        return
    if application.state == State.APPROVED:
        raise Refusal(_("That application has been approved. Remove the member or the entry instead."))
    reason = "" if approve else " ".join(tidy_text(reason, LONGEST_MESSAGE, "reason").split())
    if approve:
        _admit(by, page, application)
        told = phrase("Your application has been approved.")
        logged = phrase("Approved their application to %(name)s.", name=page.name)
    else:
        told = phrase("Your application has been declined. %(reason)s", reason=reason)
        logged = phrase("Declined their application to %(name)s.", name=page.name)
    application.state, application.reason, application.decided_at = state, reason, timezone.now()
    application.save(update_fields=["state", "reason", "decided_at"])
    log_act(page.league, by, logged, about=application.user, reason=reason)
    notify(page.league, [application.user_id], told, title=page.name, path=page.get_absolute_url())


def _admit(by: User, page: Page, application: Application) -> None:
    if not (page.tournament and application.bot):
        add_member(page.league, application.user)
    elif not page.tournament.entries.filter(bot=application.bot).exists():
        entries.enter(by, page.tournament, application.bot)
