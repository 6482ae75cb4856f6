import secrets
from collections.abc import Mapping
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import F
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.jobs.broker import tick_soon
from arena.leagues import phrases
from arena.leagues.locking import lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import CLOCKS, League, Membership, Revision, organised_league_ids
from arena.translation.coded_messages import translated
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name
from tablic.errors import BadRules
from tablic.house import HOUSE_BOTS
from tablic.rules import BASIC, CLASSIC
from tablic.seating import Seating

MAX_LEAGUES = 100
_RESERVED_SLUGS = ("new", "join")
_DEFAULTS = (
    (BASIC, gettext_noop("Faces count 0, ten card points a round, and short moves may be challenged.")),
    (CLASSIC, gettext_noop("As most people in Serbia play: faces count 12 to 14, and aces 1 or 11.")),
)


@transaction.atomic
def add_default_leagues() -> None:
    for rules, description in _DEFAULTS:
        facts = {"name": rules.name.title(), "description": description, "rules_json": rules.to_json()}
        league = League.objects.get_or_create(
            slug=rules.name, defaults=facts | {"is_default": True, "refuses_copies": False}
        )[0]
        Revision.objects.get_or_create(league=league)


@transaction.atomic
def create_league(organiser: User, fields: Mapping[str, Any]) -> League:
    """Creates a league owned by the organiser. A worker then adds its ladder and the house bots."""
    lock_user(organiser)
    organiser.forget_roles()
    if len(organised_league_ids(organiser)) >= MAX_LEAGUES:
        raise TooMany(_("You organise %(most)s leagues, the limit.") % {"most": MAX_LEAGUES})
    league = League(**_cleaned(fields))
    try:
        Seating(league.players, league.teams)
    except BadRules as error:
        raise Refusal(f"{translated(error)}.".capitalize()) from None
    league.slug = league.slug.lower() or _slug_for(league)
    try:
        if league.slug in _RESERVED_SLUGS:
            raise IntegrityError
        league.save()
    except IntegrityError:
        raise Refusal(_("That address is taken. Choose another."), "slug") from None
    Membership.objects.create(league=league, user=organiser, is_organiser=True, is_owner=True)
    organiser.forget_roles()
    Revision.objects.create(league=league)
    tick_soon()
    return league


@transaction.atomic
def change_league(by: User, league: League, fields: Mapping[str, Any]) -> None:
    lock_open_league(league.pk)
    league.refresh_from_db()
    changes = {name: value for name, value in _cleaned(fields).items() if value != getattr(league, name)}
    if changes.get("is_public") and league.roster_only:
        raise Refusal(
            _("Only the class list may join this league. Change that under Class list first."), "is_public"
        )
    League.objects.filter(pk=league.pk).update(**changes)
    league.refresh_from_db()
    if changes:
        listed = ", ".join(f"{name} = {str(value)[:60]}" for name, value in changes.items())
        log_act(league, by, phrases.LEAGUE_SETTINGS_CHANGED(changes=listed))


def note_change(league_id: int) -> None:
    """Marks the league's leaderboard as outdated. Call it in the transaction that makes the change."""
    Revision.objects.filter(league=league_id).update(number=F("number") + 1)


def _cleaned(fields: Mapping[str, Any]) -> dict[str, Any]:
    tidied = dict(fields)
    tidied = CLOCKS.get(tidied.pop("clock", ""), {}) | tidied
    if "house_bots" in tidied:
        chosen = tidied.pop("house_bots")
        tidied["house_bots_left_out"] = [name for name in HOUSE_BOTS if name not in chosen]
    if "name" in tidied:
        tidied["name"] = tidy_name(tidied["name"], 60)
    return tidied


def _slug_for(league: League) -> str:
    """Makes a slug from the name. A private league's gets a random suffix, so that it can't be guessed."""
    slug = slugify(league.name.lower().replace("đ", "dj"))[:40].strip("-_") or "league"
    is_free = slug not in _RESERVED_SLUGS and not League.objects.filter(slug=slug).exists()
    return slug if is_free and league.is_public else f"{slug}-{secrets.token_hex(3)}"
