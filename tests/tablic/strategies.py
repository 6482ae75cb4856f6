from hypothesis import strategies as st

from tablic import BASIC, CLASSIC, DECK, Seating
from tablic.deck import RANKS

SEATINGS = [Seating(2), Seating(3), Seating(4), Seating(4, teams=True)]
RULE_SETS = [
    BASIC,
    CLASSIC,
    BASIC.changed(name="by rank", faces="rank", last_card_sweep=False, sweep=5),
    CLASSIC.changed(name="challenged classic", challenges=True),
]


@st.composite
def odd_rules(draw):
    """Small values make many groups, and ranks that count alike."""
    value = st.integers(0, draw(st.sampled_from([2, 5, 9, 20])))
    values = {rank: [draw(value)] for rank in RANKS} | {"A": draw(st.lists(value, min_size=1, max_size=2))}
    return BASIC.changed(values=values, faces=draw(st.sampled_from(["value", "rank"])))


@st.composite
def positions(draw, most=8):
    random = draw(st.randoms(use_true_random=True))
    table = random.sample(DECK[: random.choice([16, 28, 52, 52])], random.randint(0, most))
    hand = random.sample([card for card in DECK if card not in table], 3)
    return draw(st.sampled_from(RULE_SETS) | odd_rules()), hand, table
