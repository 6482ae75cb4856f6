"""The translated texts that the card table's script shows, besides those of the replay viewer."""

from django.utils.translation import pgettext


def play_words() -> dict[str, str]:
    return {
        "pickCard": pgettext("play", "Your move. Pick a card from your hand."),
        "pickTake": pgettext("play", "Pick the table cards that %(card)s takes, or lay it down."),
        "nothingToTake": pgettext("play", "%(card)s can take nothing here."),
        "playAgain": pgettext(
            "play", "Challenged! Play %(card)s again, and leave nothing that it could take."
        ),
        "validTake": pgettext("play", "A valid take: %(points)s."),
        "leavesSome": pgettext("play", "It leaves cards that it could take."),
        "mayBeChallenged": pgettext("play", "You may be challenged."),
        "askChallenge": pgettext("play", "%(name)s left cards that %(card)s could take. Do you challenge?"),
        "wouldTake": pgettext("play", "Challenged, it could take %(cards)s."),
        "take": pgettext("play", "Take"),
        "layDown": pgettext("play", "Lay down"),
        "suggested": pgettext("play", "Take %(cards)s"),
        "challenge": pgettext("play", "Challenge"),
        "allow": pgettext("play", "Let it stand"),
        "hintTake": pgettext("play", "Hint: %(card)s takes %(cards)s."),
        "hintLayDown": pgettext("play", "Hint: nothing can be taken, so lay down %(card)s."),
        "thinking": pgettext("play", "%(name)s is thinking…"),
        "slow": pgettext("play", "The bots are slow to answer. Your game is kept, and goes on when they do."),
        "full": pgettext("play", "All of the site's tables are taken. Your game goes on when one is free."),
        "offline": pgettext("play", "The site does not answer. Your game is kept. Trying again…"),
        "gone": pgettext("play", "This table is closed, or you have been signed out."),
        "standsIn": pgettext("play", "%(bot)s plays for %(name)s."),
        "hasGone": pgettext("play", "%(name)s seems to have gone."),
        "usesAids": pgettext("play", "%(name)s has had help in this game."),
        "handOver": pgettext("play", "Let a bot play the seat"),
        "takeBack": pgettext("play", "Take my seat back"),
        "secondsLeft": pgettext("play", "%(seconds)s s"),
        "joinRematch": pgettext("play", "Join the rematch"),
        "goOn": pgettext("play", "Next round"),
        "seeResult": pgettext("play", "See the result"),
        "youWin": pgettext("play", "You win!"),
        "youLose": pgettext("play", "You lose this one."),
        "partnerFaulted": pgettext("play", "Your partner %(name)s has faulted: %(fault)s."),
        "pointsToYou": pgettext("play", "The points that were still in play go to you."),
        "pointsSoFar": pgettext("play", "%(name)s: %(points)s so far in this round"),
        "unseen": pgettext("play", "Cards that you have not seen"),
    }
