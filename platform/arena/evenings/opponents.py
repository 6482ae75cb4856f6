"""Gives an evening that has not opened to a house bot, when its opponent can no longer play."""

from arena.evenings import phrases
from arena.evenings.models import Evening
from arena.leagues.log import log_act
from arena.leagues.notices import notify, organiser_ids
from arena.play.seating import stand_in
from arena.translation.phrases import PhraseKind


def replace_if_out(evening: Evening) -> None:
    """Replaces a retired or disqualified opponent. Call it at the opening, since until then it may return."""
    bot = evening.version.bot
    if bot.owner_id and (bot.retired or bot.disqualified):
        give_to_stand_in(evening, phrases.OPPONENT_IS_OUT)


def give_to_stand_in(evening: Evening, why: PhraseKind) -> None:
    """Replaces a locked evening's opponent, and tells the organisers."""
    league, old, path = evening.league, evening.version.bot, evening.get_absolute_url()
    evening.version = stand_in(league)
    evening.save(update_fields=["version"])
    text = why(old=old.name, bot=evening.version.bot.name, name=evening.name)
    log_act(league, None, text, link=path)
    notify(league, organiser_ids(league), text, title=evening.name, path=path)
