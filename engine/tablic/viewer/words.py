"""Every word that the viewer shows. The site passes its translation functions; a file gets the English."""

from collections.abc import Callable
from gettext import NullTranslations
from typing import Any

from tablic.deck import RANKS, SUITS

Words = dict[str, Any]
_ENGLISH = NullTranslations()
_PLURAL_SAMPLES = {"one": 1, "few": 2, "other": 5}
"""A number for each form that `Intl.PluralRules` names in English and in Serbian."""


def viewer_words(
    pgettext: Callable[[str, str], str] = _ENGLISH.pgettext,
    npgettext: Callable[[str, str, str, int], str] = _ENGLISH.npgettext,
) -> Words:
    counted = {form: _counted(npgettext, count) for form, count in _PLURAL_SAMPLES.items()}
    plurals = {key: {form: counted[form][key] for form in counted} for key in counted["one"]}
    return _cards(pgettext) | _table(pgettext) | _replay(pgettext) | _authors(pgettext) | plurals


def _counted(npgettext: Callable[[str, str, str, int], str], n: int) -> dict[str, str]:
    return {
        "cards": npgettext("viewer", "%(count)s card", "%(count)s cards", n),
        "points": npgettext("viewer", "%(count)s point", "%(count)s points", n),
        "sweeps": npgettext("viewer", "%(count)s sweep", "%(count)s sweeps", n),
    }


def _cards(pgettext: Callable[[str, str], str]) -> Words:
    ranks = pgettext("viewer", "ace two three four five six seven eight nine ten jack queen king").split()
    suits = pgettext("viewer", "clubs diamonds hearts spades").split()
    return {
        "ranks": dict(zip(RANKS, ranks, strict=True)),
        "suits": dict(zip(SUITS, suits, strict=True)),
        "card": pgettext("viewer", "%(rank)s of %(suit)s"),
    }


def _table(pgettext: Callable[[str, str], str]) -> Words:
    return {
        "table": pgettext("viewer", "The table"),
        "hand": pgettext("viewer", "Hand: %(name)s"),
        "stock": pgettext("viewer", "Stock"),
        "pile": pgettext("viewer", "Pile"),
        "score": pgettext("viewer", "Score"),
        "and": pgettext("viewer", "%(one)s and %(other)s"),
        "along": pgettext("viewer", "along"),
        "dealt": pgettext("viewer", "New hands are dealt."),
        "roundBegins": pgettext("viewer", "Round %(round)s begins. %(name)s leads."),
        "takes": pgettext("viewer", "%(name)s: %(card)s takes %(cards)s."),
        "laysDown": pgettext("viewer", "%(name)s lays down %(card)s."),
        "swept": pgettext("viewer", "Tablić!"),
        "wasShort": pgettext("viewer", "A short move."),
        "challenges": pgettext("viewer", "%(name)s challenges! %(card)s must be played again."),
        "leftovers": pgettext("viewer", "What was left on the table goes to: %(name)s."),
        "leftoversPair": pgettext("viewer", "What was left on the table goes to the pair: %(name)s."),
        "roundOver": pgettext("viewer", "Round %(round)s is over."),
        "wonBy": pgettext("viewer", "Winner: %(name)s"),
        "wonByPair": pgettext("viewer", "Winners: %(name)s"),
        "shared": pgettext("viewer", "First place is shared"),
        "faulted": pgettext("viewer", "%(name)s loses by a fault: %(fault)s."),
        "faultedAhead": pgettext("viewer", "%(name)s has faulted: %(fault)s."),
        "faults": {
            "timeout": pgettext("viewer", "out of time"),
            "memory": pgettext("viewer", "too much memory"),
            "output": pgettext("viewer", "too much output"),
            "illegal": pgettext("viewer", "an illegal answer"),
            "crash": pgettext("viewer", "the program exited"),
            "left": pgettext("viewer", "the game was not finished"),
        },
        "inCards": pgettext("viewer", "Card points"),
        "forSweeps": pgettext("viewer", "Sweeps"),
        "forMost": pgettext("viewer", "Most cards"),
        "total": pgettext("viewer", "Total"),
        "round": pgettext("viewer", "Round %(round)s"),
    }


def _replay(pgettext: Callable[[str, str], str]) -> Words:
    return {
        "game": pgettext("viewer", "Game"),
        "gameNumber": pgettext("viewer", "Game %(game)s"),
        "deal": pgettext("viewer", "Deal %(deal)s"),
        "hands": pgettext("viewer", "Hands"),
        "allHands": pgettext("viewer", "All hands"),
        "seatView": pgettext("viewer", "As %(name)s saw it"),
        "result": pgettext("viewer", "Result"),
        "resultShown": pgettext("viewer", "Shown"),
        "resultHidden": pgettext("viewer", "Hidden until the end"),
        "beside": pgettext("viewer", "Side by side"),
        "alone": pgettext("viewer", "This game alone"),
        "allLegs": pgettext("viewer", "All legs of this deal"),
        "withGame": pgettext("viewer", "With game %(game)s"),
        "play": pgettext("viewer", "Play"),
        "pause": pgettext("viewer", "Pause"),
        "first": pgettext("viewer", "To the start"),
        "back": pgettext("viewer", "Step back"),
        "forward": pgettext("viewer", "Step forward"),
        "last": pgettext("viewer", "To the end"),
        "speed": pgettext("viewer", "Speed"),
        "timeline": pgettext("viewer", "Timeline"),
        "place": pgettext("viewer", "Round %(round)s, move %(move)s"),
        "marks": {
            "sweep": pgettext("viewer", "sweep"),
            "challenge": pgettext("viewer", "challenge"),
            "fault": pgettext("viewer", "fault"),
            "mistake": pgettext("viewer", "mistake"),
        },
        "copyLink": pgettext("viewer", "Copy a link to this move"),
        "copied": pgettext("viewer", "Copied"),
        "moves": pgettext("viewer", "Moves"),
        "chart": pgettext("viewer", "The score, move by move"),
        "rounds": pgettext("viewer", "Points of each round"),
        "noRounds": pgettext("viewer", "No round was finished."),
        "keys": pgettext(
            "viewer",
            "Keys: space plays or pauses, ← and → step, Home and End jump, [ and ] go from mark to mark, "
            "− and + change the speed. Swipe across the table to step.",
        ),
        "checkDeal": pgettext("viewer", "Check the deal"),
        "seed": pgettext("viewer", "All the decks follow from this seed:"),
        "hash": pgettext("viewer", "Its SHA-256:"),
        "publishedHash": pgettext("viewer", "Its SHA-256, public since %(when)s, before any card was dealt:"),
        "howToHash": pgettext("viewer", "To see that they belong together:"),
        "howToVerify": pgettext("viewer", "To check every deck, move and score against the seed:"),
        "download": pgettext("viewer", "Download the record"),
        "otherUnloaded": pgettext(
            "viewer", "That game could not be loaded. Check the connection, and choose it again."
        ),
        "unloaded": pgettext("viewer", "This game could not be loaded. Reload the page to try again."),
    }


def _authors(pgettext: Callable[[str, str], str]) -> Words:
    return {
        "insight": pgettext("viewer", "Inside the bot"),
        "noInsight": pgettext(
            "viewer", "Step to one of the bot's moves to see its time, its log and its request."
        ),
        "startUp": pgettext("viewer", "at start-up"),
        "printedNothing": pgettext("viewer", "It printed nothing."),
        "request": pgettext("viewer", "The request"),
        "copyRequest": pgettext("viewer", "Copy the request"),
        "saveRequests": pgettext("viewer", "Save all requests up to this one"),
        "atHome": pgettext("viewer", "A bot that keeps state needs them all. At home:"),
        "toDebug": pgettext("viewer", "To stop here in a debugger, run this in the bot's folder:"),
        "copyCommand": pgettext("viewer", "Copy the command"),
        "values": pgettext("viewer", "The bot's own values"),
        "played": pgettext("viewer", "(played)"),
        "review": pgettext("viewer", "Review"),
        "reviewOffer": pgettext(
            "viewer", "The house bot expert can look for the moves that lost most points."
        ),
        "askReview": pgettext("viewer", "Review this game"),
        "signInToReview": pgettext("viewer", "Sign in to ask for a review"),
        "reviewing": pgettext("viewer", "The expert is going through the game…"),
        "reviewOffline": pgettext("viewer", "The site does not answer. Trying again…"),
        "reviewFailed": pgettext("viewer", "The site could not finish the review. You can ask again."),
        "noMistakes": pgettext("viewer", "The expert found no move that lost points."),
        "reviewNote": pgettext(
            "viewer", "The expert sees only what that seat saw. ≈ marks an estimate of the points lost."
        ),
        "betterTake": pgettext("viewer", "Better: %(card)s takes %(cards)s."),
        "betterLayDown": pgettext("viewer", "Better: lay down %(card)s."),
        "betterChallenge": pgettext("viewer", "Better: challenge this move."),
        "betterAllow": pgettext("viewer", "Better: let this move stand."),
    }
