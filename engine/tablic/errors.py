"""A class for each way in which a move or a rule set can be wrong."""

from tablic.messages import CodedError


class BadRules(CodedError, ValueError):
    """A rule set, a seating or a target that can't be played."""


class IllegalMove(CodedError, ValueError):
    """A move that breaks a rule. The message names the rule."""


class NotInHand(IllegalMove):
    pass


class NotOnTable(IllegalMove):
    pass


class TakenTwice(IllegalMove):
    pass


class InvalidTake(IllegalMove):
    """The take doesn't split into groups of the played card's value."""


class WrongReplayCard(IllegalMove):
    """After a challenge, another card was played."""


class ShortReplay(IllegalMove):
    """After a challenge, the move was short again."""


class OutOfTurn(IllegalMove):
    """A move while a challenge is open, a challenge while none is, or either after the end."""
