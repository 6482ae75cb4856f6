"""The translated texts that the editor's scripts show."""

from django.utils.translation import gettext as _


def editor_words() -> dict[str, str]:
    return {
        "code": _("Source"),
        "saved": _("Draft saved"),
        "saving": _("Saving…"),
        "offline": _("No connection. Your work is kept in this browser, and saved when the site answers."),
        "notKept": _("No connection, and this browser can't keep your work. Leave this page open."),
        "chooseFirst": _("Not saved yet. First choose, above the code, which draft to keep."),
        "anyEntry": _("the file that is detected"),
        "unreachable": _("The site doesn't answer. Your work is kept. Try again in a moment."),
        "signedOut": _(
            "This page's account is signed out. Sign in to it from another tab: your work is kept here."
        ),
        "running": _("Playing the game…"),
        "waiting": _("Waiting for a worker. Runs ahead of yours: %(count)s"),
        "unattended": _("No worker is running just now. Your game starts when one does."),
        "replaced": _("A run from another tab has taken this one's place."),
        "won": _("Your bot won, %(score)s."),
        "lost": _("Your bot lost, %(score)s."),
        "drawn": _("A draw, %(score)s."),
        "faulted": _("Your bot could not finish the game."),
        "timeout": _("Your bot ran out of time on a move."),
        "illegal": _("Your bot's answer was not a legal move."),
        "failed": _("Your bot could not start."),
        "atLine": _("%(path)s, line %(line)s"),
        "wholeError": _("The whole message"),
        "noPrints": _("Whatever your bot prints appears here, at the move where it printed it."),
        "badName": _("Use letters, digits, dots and dashes, with / between folders."),
        "takenName": _("There is a file of this name already."),
        "deleteFile": _("Delete %(path)s from this draft?"),
        "keptFile": _("This file is binary, or too long to edit here. It stays in the bot as it is."),
    }
