"""What becomes of the applications of someone who deletes their account."""

from arena.accounts.models import User
from arena.contests.models import Application
from arena.leagues.models import Notice


def pass_on_applications(user: User) -> None:
    """Gives a team's application to the bot's first owner, without its message, and deletes the others.

    They have left their teams by now. A declined one is not passed on, as it would bar that owner's bots too.
    """
    for application in Application.objects.filter(user=user).select_related("bot", "page"):
        heir = application.bot.owner_id if application.bot else None
        if heir and heir != user.pk and application.state != Application.State.DECLINED:
            Application.objects.filter(pk=application.pk).update(user=heir, message="")
        else:
            Notice.objects.filter(path=application.get_absolute_url()).delete()
            application.delete()
            application.page.dismiss_waiting_notice()
