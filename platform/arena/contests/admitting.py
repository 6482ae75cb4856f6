"""Entering a contest that has terms, or needs approval."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.access import require_owner
from arena.bots.models import Bot
from arena.contests import phrases
from arena.contests.editing import lock_page
from arena.contests.models import MAX_MESSAGE_LENGTH, Acceptance, Application, Page
from arena.contests.selectors import applications_of, is_declined
from arena.leagues.log import log_act
from arena.leagues.models import Notice
from arena.leagues.notices import notify, organiser_ids
from arena.translation.phrases import Phrase
from arena.web.refusal import Refusal
from arena.web.text import tidy_text

State = Application.State

_PAUSE_BETWEEN_MAILS = timedelta(hours=1)


@transaction.atomic
def enter(user: User, page: Page, terms_hash: str, bot: Bot | None, message: str) -> Application | None:
    """Accepts the terms, and enters the person or the bot. Returns the application, if it needs one."""
    lock_user(user)
    page = lock_page(page)
    if page.contest.takes_bots:
        if bot is None:
            raise Refusal(_("Choose a bot."), "bot")
        bot.refresh_from_db()
        require_owner(user, bot)
    _accept_terms(user, page, terms_hash)
    if page.awaits_approval_of(user) and not page.league.is_staffed_by(user):
        return _apply(user, page, bot, tidy_text(message, MAX_MESSAGE_LENGTH, "message"))
    page.contest.enter(user, bot)
    if bot is None:
        page.waiting.filter(user=user).delete()  # approval is no longer asked
        page.dismiss_waiting_notice()
    return None


def _accept_terms(user: User, page: Page, terms_hash: str) -> None:
    if not page.terms or page.acceptance_by(user):
        return
    if not terms_hash:
        raise Refusal(_("To enter, accept the terms."), "accept")
    if terms_hash != page.terms_hash:
        raise Refusal(_("The terms have changed since you opened them. Read them again."), "accept")
    Acceptance.objects.create(user=user, wording=page.wordings.get_or_create(text=page.terms)[0])


def _apply(user: User, page: Page, bot: Bot | None, message: str) -> Application:
    earlier = applications_of(user, page).filter(bot=bot)
    if waiting := earlier.filter(state=State.WAITING).first():
        return waiting
    if is_declined(user, page, bot):
        raise Refusal(_("The organisers have declined your application. Only they can change that."))
    page.contest.require_place(user, bot)
    for approved in earlier:  # of an entrant who has since been withdrawn or removed
        _delete(approved)
    application = page.applications.create(user=user, bot=bot, message=message)
    _tell_organisers(page)
    return application


def _tell_organisers(page: Page) -> None:
    """Notifies each organiser who has no unread notice of applications yet.

    It mails each at most once an hour.
    """
    path, text = page.path("applications"), phrases.APPLICATIONS_WAITING()
    earlier = Notice.objects.filter(path=path)
    untold = set(organiser_ids(page.league)) - set(earlier.filter(read=False).values_list("user", flat=True))
    recent = earlier.filter(user__in=untold, created_at__gt=timezone.now() - _PAUSE_BETWEEN_MAILS)
    untold -= set(recent.values_list("user", flat=True))
    recent.update(read=False)
    _notify(page, untold, text, path)


def _notify(page: Page, people: Collection[int], text: Phrase, path: str) -> None:
    contest = page.contest
    notify(page.league, people, contest.notice_text(text), title=page.name, path=path, zone=contest.zone)


def _delete(application: Application) -> None:
    Notice.objects.filter(path=application.get_absolute_url()).delete()
    application.delete()


@transaction.atomic
def withdraw(user: User, page: Page, bot_id: int | None) -> None:
    """Withdraws a waiting application: the one for this bot, or with no bot the user's own."""
    page = lock_page(page)
    application = applications_of(user, page).filter(bot=bot_id, state=State.WAITING).first()
    if application is None:
        raise Refusal(_("You have no such application waiting."), "bot" if page.contest.takes_bots else None)
    _delete(application)
    page.dismiss_waiting_notice()


@transaction.atomic
def decide(by: User, application: Application, *, approve: bool, reason: str = "") -> Application:
    """Approves or declines an application.

    A declined one can be approved later, but an approval can't be undone here.
    """
    lock_user(application.user)
    page = lock_page(application.page)
    application = get_object_or_404(page.applications, pk=application.pk)
    state = State.APPROVED if approve else State.DECLINED
    if application.state == state:
        return application
    if application.state == State.APPROVED:
        raise Refusal(_("That application has been approved. Remove the member or the entry instead."))
    if not page.contest.takes_answers:
        raise Refusal(_("Applications can be answered only before the start."))
    reason = "" if approve else " ".join(tidy_text(reason, MAX_MESSAGE_LENGTH, "reason").split())
    if approve:
        if not application.is_in:
            page.contest.admit(by, application.user, application.bot)
        told = phrases.YOUR_APPLICATION_APPROVED()
        logged = phrases.APPLICATION_APPROVED(name=page.name)
    else:
        told = phrases.YOUR_APPLICATION_DECLINED(reason=reason)
        logged = phrases.APPLICATION_DECLINED(name=page.name)
    application.state, application.reason, application.decided_at = state, reason, timezone.now()
    application.save(update_fields=["state", "reason", "decided_at"])
    log_act(page.league, by, logged, about=application.user, reason=reason)
    _tell_applicants(page, application, told)
    page.dismiss_waiting_notice()
    page.contest.note_change()
    return application


def _tell_applicants(page: Page, application: Application, answer: Phrase) -> None:
    """Tells the applicant, or the bot's owners, in place of any earlier answer."""
    path, people = application.get_absolute_url(), {application.user_id}
    if bot := application.bot:
        people = {bot.owner_id or application.user_id, *bot.teammates.values_list("pk", flat=True)}
    Notice.objects.filter(path=path).update(read=True)
    _notify(page, people, answer, path)
