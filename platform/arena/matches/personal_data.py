"""What matches add to an export, and when they still need a deleted account's source."""

from django.db.models import QuerySet

from arena.accounts.models import User
from arena.bots.models import Bot, Version
from arena.matches.models import Match, Participant
from arena.matches.selectors import of_bot, visible_matches


def finished_seats(bot: Bot, user: User) -> QuerySet[Participant]:
    """Selects a bot's seats in the finished matches that this person may see."""
    shown = of_bot(visible_matches(user), bot.pk).filter(status=Match.Status.FINISHED)
    return Participant.objects.filter(bot=bot, match__in=shown.values("pk")).order_by("pk")


def has_matches_to_play(version: Version) -> bool:
    """Says whether a version is in an unfinished match. A failed one counts, since it may be retried."""
    return version.participations.exclude(match__status=Match.Status.FINISHED).exists()
