"""The engine's messages that the site shows, as patterns for `translated`."""

from arena.languages.finished import recognised

PATTERNS = (
    # Why a move is wrong
    recognised("%(card)s can't take %(take)s: a take must split into groups that each add up to %(value)s"),
    recognised(
        "%(card)s can't take %(take)s: a take must split into groups that each add up to %(low)s or %(high)s"
    ),
    recognised("%(card)s can't take %(take)s: a face takes, and is taken by, only a face of its own rank"),
    recognised("%(card)s is in the take twice"),
    recognised("%(card)s is not on the table, which holds %(table)s"),
    recognised("%(card)s is not on the table, which holds nothing"),
    recognised("%(card)s is not in the hand, which holds %(hand)s"),
    recognised("after a challenge the same card, %(card)s, must be played again"),
    recognised("after a challenge %(card)s must leave nothing that it could also take"),
    recognised("there is no short move to challenge"),
    recognised("the round is over"),
    recognised("seat %(seat)s may still challenge"),
    recognised("%(text)s is not a card; write a rank of %(ranks)s, then a suit of %(suits)s, such as TD"),
    recognised('"take" must be a list of table cards, such as ["5C", "3S"], not %(given)s'),
    recognised('"challenge" must be true or false, not %(given)s'),
    # Faults
    recognised("The bot %(message)s (timeout)."),
    recognised("The bot %(message)s (memory)."),
    recognised("The bot %(message)s (output)."),
    recognised("The bot %(message)s (illegal)."),
    recognised("The bot %(message)s (crash)."),
    recognised("answered %(answer)s, but %(message)s"),
    recognised("%(message)s when asked to start"),
    recognised("%(message)s when asked to play"),
    recognised("%(message)s when asked to challenge"),
    recognised("%(message)s when asked to end"),
    recognised("%(message)s. End each answer with a newline, and flush standard output"),
    recognised("%(message)s. Expected a line of JSON such as %(example)s"),
    recognised(
        "%(message)s. Expected a line of JSON such as %(example)s. The last line that was ignored: %(line)s"
    ),
    recognised("The end of its log:"),
    recognised("Its answer:"),
    recognised("The request:"),
    # Rule sets
    recognised("a table seats 2, 3 or 4 players, not %(given)s"),
    recognised("pairs need 4 players"),
    recognised("%(name)s must be a whole number from 0 to %(most)s, not %(given)s"),
    recognised("values.%(rank)s must hold one value; only an ace may have two"),
    recognised("points: %(message)s"),
    recognised("at least one card must score, or a game might never end"),
    recognised("%(card)s is given twice"),
)
